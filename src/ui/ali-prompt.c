#include "ui/ali-prompt.h"

#include <glib/gi18n.h>

#include "app/ali-layer-maker.h"
#include "base/ali-error.h"
#include "base/ali-number.h"
#include "edit/ali-feature-edits.h"
#include "edit/ali-preview.h"
#include "edit/ali-vertex-edits.h"
#include "ui/ali-widget.h"

constexpr int MAX_LISTED_FEATURES = 200;
constexpr int CHARS_IN_A_SUMMARY = 44;
constexpr int SUGGESTED_PIXELS = 4;

typedef struct
{
  const char *name, *title, *question;
  void (*list_choices) (AliPrompt *self, AliVectorLayer *layer);     /* NULL asks for a length */
  gboolean (*fill) (AliPrompt *self, AliEdit *edit, GError **error); /* NULL makes a new layer */
  AliAnalysisKind analysis;
} Operation;

struct _AliPrompt
{
  AdwBin parent_instance;

  AliEditor *editor;
  AliToolbox *toolbox;
  const Operation *operation; /* NULL while it is closed */
  gboolean listed;
  GArray *keys; /* guint32, for each choice: a row, a field, or the position of a layer */

  GtkLabel *title, *question, *unit, *note;
  GtkEditable *length;
  GtkWidget *apply_button;
  GtkDropDown *choice;
  GtkStringList *choices;
};

G_DEFINE_FINAL_TYPE (AliPrompt, ali_prompt, ADW_TYPE_BIN)

static AliVectorLayer *
get_layer (AliPrompt *self)
{
  return ali_tool_get_layer (ali_toolbox_get_tool (self->toolbox));
}

static void
add_choice (AliPrompt *self, const char *text, guint32 key)
{
  g_array_append_val (self->keys, key);
  gtk_string_list_append (self->choices, text);
}

static guint32
get_key (AliPrompt *self)
{
  guint position = gtk_drop_down_get_selected (self->choice);

  return position < self->keys->len ? g_array_index (self->keys, guint32, position) : G_MAXUINT32;
}

static void
add_feature (AliPrompt *self, AliFeatureLayer *layer, guint32 row)
{
  const AliTable *table = ali_feature_layer_get_table (layer);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, _ ("Feature %lld"), (long long) ali_feature_layer_get_fid (layer, row));
  for (guint shown = 0, pass = 0; pass < 2; pass++)
    for (guint i = 0; i < ali_table_n_columns (table) && g_utf8_strlen (text->str, -1) <= CHARS_IN_A_SUMMARY; i++)
      {
        AliValue value = ali_column_get (ali_table_column (table, i), row);
        g_autofree char *spelled = ali_value_to_string (value);

        /* Texts first, since they most likely name the feature. */
        if (value.type != ALI_VALUE_NULL && (value.type == ALI_VALUE_TEXT) == (pass == 0))
          g_string_append_printf (text, "%s%s", shown++ > 0 ? ", " : ": ", spelled);
      }
  if (g_utf8_strlen (text->str, -1) > CHARS_IN_A_SUMMARY)
    g_string_append (g_string_truncate (text, g_utf8_offset_to_pointer (text->str, CHARS_IN_A_SUMMARY) - text->str),
                     "…");
  add_choice (self, text->str, row);
}

static void
list_features (AliPrompt *self, AliVectorLayer *layer)
{
  const AliBitset *rows = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer));
  guint32 largest = ali_find_largest_selected (layer);

  if (rows->count > 0)
    add_feature (self, ALI_FEATURE_LAYER (layer), largest);
  for (guint32 row = 0; self->keys->len < MAX_LISTED_FEATURES && (row = ali_bitset_next (rows, row)) < rows->size;
       row++)
    if (row != largest)
      add_feature (self, ALI_FEATURE_LAYER (layer), row);
}

static void
list_fields (AliPrompt *self, AliVectorLayer *layer)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer));

  add_choice (self, _ ("Nothing: all become one"), G_MAXUINT32);
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    add_choice (self, ali_table_field (table, i)->name, i);
}

static void
list_layers (AliPrompt *self, AliVectorLayer *layer)
{
  AliMap *map = ali_editor_get_map (self->editor);

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *other = ali_map_get_layer (map, i);

      if (ALI_IS_VECTOR_LAYER (other) && other != ALI_LAYER (layer) &&
          (self->operation->analysis != ALI_ANALYSIS_CLIP ||
           ali_vector_layer_get_family (ALI_VECTOR_LAYER (other)) == ALI_FAMILY_AREAS))
        add_choice (self, ali_layer_get_name (other), i);
    }
}

static gboolean
read_length (AliPrompt *self, double *length, GError **error)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->length)));

  return ali_number_parse (text, length) || ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a number."), text);
}

static gboolean
merge (AliPrompt *self, AliEdit *edit, GError **error)
{
  return ali_edit_merge (edit, get_key (self), error);
}

static gboolean
simplify (AliPrompt *self, AliEdit *edit, GError **error)
{
  double length;

  return read_length (self, &length, error) && ali_edit_simplify (edit, length, error);
}

static gboolean
grow (AliPrompt *self, AliEdit *edit, GError **error)
{
  double length;

  return read_length (self, &length, error) && ali_edit_buffer (edit, length, error);
}

static const Operation operations[] = {
  { "merge", N_ ("Merge"), N_ ("Keep the attributes of"), list_features, merge },
  { "simplify", N_ ("Simplify"), N_ ("Stray by at most"), NULL, simplify },
  { "grow", N_ ("Grow or Shrink"), N_ ("Distance"), NULL, grow },
  { "buffer", N_ ("Buffer"), N_ ("Distance"), NULL, NULL, ALI_ANALYSIS_BUFFER },
  { "clip", N_ ("Clip"), N_ ("Keep what lies within"), list_layers, NULL, ALI_ANALYSIS_CLIP },
  { "intersect", N_ ("Intersect"), N_ ("Keep what it has in common with"), list_layers, NULL, ALI_ANALYSIS_INTERSECT },
  { "join-by-location", N_ ("Join by Location"), N_ ("Add the attributes of"), list_layers, NULL, ALI_ANALYSIS_JOIN },
  { "dissolve", N_ ("Dissolve"), N_ ("Keep apart by"), list_fields, NULL, ALI_ANALYSIS_DISSOLVE },
};

static AliEdit *
make_edit (AliPrompt *self, GError **error)
{
  g_autoptr (AliEdit) edit = ali_editor_begin (self->editor, error);

  return edit != NULL && self->operation->fill (self, edit, error) ? g_steal_pointer (&edit) : NULL;
}

static gboolean
read_analysis (AliPrompt *self, AliAnalysis *analysis, GError **error)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (get_layer (self)));

  *analysis = (AliAnalysis){ self->operation->analysis, get_layer (self) };
  if (self->operation->list_choices == NULL)
    return read_length (self, &analysis->distance, error);
  if (self->operation->list_choices == list_fields)
    analysis->field =
        get_key (self) < ali_table_n_columns (table) ? ali_table_field (table, get_key (self))->name : NULL;
  else if (self->keys->len > 0)
    analysis->other = ALI_VECTOR_LAYER (ali_map_get_layer (ali_editor_get_map (self->editor), get_key (self)));
  else
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("There is no other layer that this could be done with."));
  return TRUE;
}

static void
close_prompt (AliPrompt *self)
{
  self->operation = NULL;
  gtk_widget_activate_action (GTK_WIDGET (self), "view.focus", NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  ali_toolbox_exhibit (self->toolbox, NULL, ALI_NOWHERE);
}

static void
show_note (AliPrompt *self, const GError *error)
{
  const AliBitset *selection = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (get_layer (self)));
  gboolean is_fatal = error != NULL && error->code != ALI_ERROR_LOSSY;

  gtk_label_set_text (self->note, error != NULL                   ? error->message
                                  : self->operation->fill != NULL ? ""
                                  : selection->count > 0          ? _ ("The selected features go into a new layer.")
                                                                  : _ ("All features go into a new layer."));
  gtk_widget_set_css_classes (GTK_WIDGET (self->note), (const char *[]){ is_fatal        ? "error"
                                                                         : error != NULL ? "warning"
                                                                                         : "dim-label",
                                                                         NULL });
  gtk_widget_set_visible (GTK_WIDGET (self->note), gtk_label_get_text (self->note)[0] != '\0');
}

static AliOutline *
outline_analysis (AliPrompt *self, GError **error)
{
  g_autoptr (AliGeometryStore) result = NULL;
  AliAnalysis analysis = { 0 };

  if (read_analysis (self, &analysis, error))
    result = ali_analysis_rehearse (&analysis, error);
  if (*error == NULL && ali_analysis_loses_arcs (&analysis))
    ali_fail_for_losses (ALI_EXTRA_ARCS, error);
  return result != NULL ? ali_outline_store (get_layer (self), result) : NULL;
}

static AliOutline *
outline_edit (AliPrompt *self, GError **error)
{
  g_autoptr (AliEdit) edit =
      ali_tool_can_preview_selection (ali_toolbox_get_tool (self->toolbox)) ? make_edit (self, error) : NULL;

  return edit != NULL ? ali_edit_outline (edit) : NULL;
}

static void
update (GtkWidget *widget)
{
  AliPrompt *self = ALI_PROMPT (widget);
  g_autoptr (GError) error = NULL;

  if (self->operation != NULL &&
      (get_layer (self) == NULL || !ali_layer_check_loaded (ALI_LAYER (get_layer (self)), NULL)))
    close_prompt (self);
  if (self->operation == NULL)
    return;
  if (!self->listed)
    {
      const char *unit = ali_crs_get_length_unit (ali_layer_get_crs (ALI_LAYER (get_layer (self))));

      self->listed = TRUE;
      gtk_label_set_text (self->unit, unit != NULL ? unit : "");
      gtk_string_list_splice (self->choices, 0, self->keys->len, NULL);
      g_array_set_size (self->keys, 0);
      if (self->operation->list_choices != NULL)
        self->operation->list_choices (self, get_layer (self));
    }
  ali_toolbox_exhibit (self->toolbox, (self->operation->fill != NULL ? outline_edit : outline_analysis) (self, &error),
                       ALI_NOWHERE);
  show_note (self, error);
}

static void
on_layer_added (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWidget) window = data;
  g_autoptr (GError) error = NULL;

  ali_add_layer_finish (result, &error);
  ali_widget_report (window, error);
}

static void
apply (AliPrompt *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AliEdit) edit = NULL;
  g_autoptr (AliLayer) layer = NULL;
  AliAnalysis analysis;

  if (!self->listed)
    update (GTK_WIDGET (self));
  if (self->operation == NULL)
    return;
  if (self->operation->fill != NULL)
    edit = make_edit (self, &error);
  else if (read_analysis (self, &analysis, &error))
    layer = ali_analysis_layer_new (&analysis, &error);
  if (error != NULL)
    {
      show_note (self, error);
      return;
    }
  close_prompt (self);
  if (layer != NULL)
    ali_add_layer_async (self->editor, layer, NULL, on_layer_added,
                         g_object_ref (gtk_widget_get_root (GTK_WIDGET (self))));
  else if (!ali_editor_commit (self->editor, edit, &error))
    ali_widget_report (self, error);
}

/* A round length of a few pixels, so that the first preview shows something. */
static void
suggest_length (AliPrompt *self)
{
  AliMap *map = ali_editor_get_map (self->editor);
  const AliCrs *crs = ali_layer_get_crs (ALI_LAYER (get_layer (self)));
  double pixel = crs == NULL ? ali_map_get_camera (map)->pixel_size
                             : ali_map_get_metres_per_pixel (map) /
                                   (ali_crs_is_geographic (crs) ? 1 : ali_crs_metres_per_unit (crs, 0));
  g_autoptr (GString) text = g_string_new (NULL);

  ali_number_append (text, ali_number_round_down (SUGGESTED_PIXELS * pixel));
  gtk_editable_set_text (self->length, text->str);
}

void
ali_prompt_open (AliPrompt *self, const char *name)
{
  g_autoptr (GError) error = NULL;
  const Operation *operation = operations;

  while (operation + 1 < operations + G_N_ELEMENTS (operations) && !g_str_equal (operation->name, name))
    operation++;
  if ((operation->fill != NULL || get_layer (self) == NULL) && ali_editor_get_editable (self->editor, &error) == NULL)
    {
      ali_widget_report (self, error);
      return;
    }
  self->operation = operation;
  self->listed = FALSE;
  gtk_label_set_text (self->title, _ (operation->title));
  gtk_label_set_text (self->question, _ (operation->question));
  gtk_widget_set_visible (GTK_WIDGET (self->choice), operation->list_choices != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  suggest_length (self);
  update (GTK_WIDGET (self));
  gtk_widget_grab_focus (operation->list_choices != NULL ? self->apply_button : GTK_WIDGET (self->length));
}

gboolean
ali_prompt_take_key (AliPrompt *self, guint key)
{
  if (self->operation == NULL || (key != GDK_KEY_Escape && key != GDK_KEY_Return && key != GDK_KEY_KP_Enter))
    return FALSE;
  (key == GDK_KEY_Escape ? close_prompt : apply) (self);
  return TRUE;
}

static void
list_again (AliPrompt *self)
{
  self->listed = FALSE;
  ali_widget_queue_update (self);
}

static void
on_layer_changed (AliPrompt *self, AliLayer *layer, const AliChange *change)
{
  if (change->what & (ALI_CHANGED_SELECTION | ALI_CHANGED_FIELDS | ALI_CHANGED_GEOMETRY | ALI_CHANGED_PROJECTION))
    list_again (self);
}

void
ali_prompt_bind (AliPrompt *self, AliEditor *editor, AliToolbox *toolbox)
{
  AliMap *map = ali_editor_get_map (editor);

  self->editor = editor;
  self->toolbox = toolbox;
  ali_widget_set_update (self, update);
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "active-changed", G_CALLBACK (list_again), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_map_get_layers (map), "items-changed", G_CALLBACK (list_again), self, G_CONNECT_SWAPPED);
}

static gboolean
on_escape (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  close_prompt (ALI_PROMPT (widget));
  return GDK_EVENT_STOP;
}

static void
ali_prompt_finalize (GObject *object)
{
  g_array_unref (ALI_PROMPT (object)->keys);
  G_OBJECT_CLASS (ali_prompt_parent_class)->finalize (object);
}

static void
ali_prompt_class_init (AliPromptClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_prompt_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/prompt.ui");
  gtk_widget_class_bind_template_child (widget_class, AliPrompt, title);
  gtk_widget_class_bind_template_child (widget_class, AliPrompt, question);
  gtk_widget_class_bind_template_child (widget_class, AliPrompt, unit);
  gtk_widget_class_bind_template_child (widget_class, AliPrompt, note);
  gtk_widget_class_bind_template_child (widget_class, AliPrompt, length);
  gtk_widget_class_bind_template_child (widget_class, AliPrompt, choice);
  gtk_widget_class_bind_template_child (widget_class, AliPrompt, choices);
  gtk_widget_class_bind_template_child (widget_class, AliPrompt, apply_button);
  gtk_widget_class_bind_template_callback (widget_class, apply);
  gtk_widget_class_bind_template_callback (widget_class, close_prompt);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
}

static void
ali_prompt_init (AliPrompt *self)
{
  self->keys = g_array_new (FALSE, FALSE, sizeof (guint32));
  gtk_widget_init_template (GTK_WIDGET (self));
}
