#include "ui/ali-join-dialog.h"

#include <glib/gi18n.h>

#include "edit/ali-table-join.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

G_DECLARE_FINAL_TYPE (AliJoinDialog, ali_join_dialog, ALI, JOIN_DIALOG, AdwBin)

struct _AliJoinDialog
{
  AdwBin parent_instance;

  GtkWindow *window;
  AliEditor *editor;
  AliVectorLayer *layer;
  GPtrArray *others;
  GObject *dialog;

  GtkDropDown *other, *key, *other_key;
  GtkLabel *summary, *problem;
};

G_DEFINE_FINAL_TYPE (AliJoinDialog, ali_join_dialog, ADW_TYPE_BIN)

static const AliTable *
get_table (gpointer layer)
{
  return ali_feature_layer_get_table (layer);
}

static AliVectorLayer *
get_other (AliJoinDialog *self)
{
  return g_ptr_array_index (self->others, gtk_drop_down_get_selected (self->other));
}

static AliTableJoin
read_join (AliJoinDialog *self)
{
  return (AliTableJoin){
    self->layer, get_other (self), ali_table_column (get_table (self->layer), gtk_drop_down_get_selected (self->key)),
    ali_table_column (get_table (get_other (self)), gtk_drop_down_get_selected (self->other_key))
  };
}

static void
list_fields (GtkDropDown *list, const AliTable *table)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  for (guint i = 0; i < ali_table_n_columns (table); i++)
    gtk_string_list_append (names, ali_table_field (table, i)->name);
  gtk_drop_down_set_model (list, G_LIST_MODEL (names));
}

/* The first two fields of one name are likely to be the keys. */
static void
on_other_chosen (AliJoinDialog *self)
{
  const AliTable *table = get_table (self->layer), *other = get_table (get_other (self));
  guint position;

  list_fields (self->other_key, other);
  for (guint i = ali_table_n_columns (other); i-- > 0;)
    if (g_ptr_array_find (table->columns, ali_table_find (table, ali_table_field (other, i)->name, NULL), &position))
      {
        gtk_drop_down_set_selected (self->key, position);
        gtk_drop_down_set_selected (self->other_key, i);
      }
  ali_widget_queue_update (self);
}

static void
update (GtkWidget *widget)
{
  AliJoinDialog *self = ALI_JOIN_DIALOG (widget);
  AliTableJoin join = read_join (self);
  g_autoptr (GError) error = NULL;
  guint32 count = 0;
  gboolean fits = ali_table_join_count (&join, &count, &error);
  g_autofree char *found = ali_format_count (count),
                  *all = ali_format_count (ali_feature_layer_get_present (ALI_FEATURE_LAYER (self->layer))->count),
                  *summary = g_strdup_printf (_ ("Features that find a row: %s of %s"), found, all);

  g_object_set (self->summary, "label", summary, "visible", fits, NULL);
  ali_label_show_error (self->problem, error);
  ali_question_enable (self->dialog, "join", fits);
}

static void
on_answered (AliJoinDialog *self, const char *answer)
{
  AliTableJoin join = read_join (self);
  g_autoptr (GError) error = NULL;
  guint32 count;

  if (g_str_equal (answer, "join") && ali_feature_layer_check_editable (ALI_FEATURE_LAYER (self->layer), &error))
    ali_editor_apply (self->editor, ali_table_join_command_new (&join, NULL, &count, &error));
  ali_widget_report (self->window, error);
}

static GPtrArray *
list_others (AliMap *map, AliVectorLayer *layer)
{
  GPtrArray *others = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *other = ali_map_get_layer (map, i);

      if (ALI_IS_VECTOR_LAYER (other) && other != ALI_LAYER (layer) && ali_layer_check_loaded (other, NULL) &&
          ali_table_n_columns (get_table (other)) > 1)
        g_ptr_array_insert (others, ali_vector_layer_get_shape_type (ALI_VECTOR_LAYER (other))->is_tabular ? 0 : -1,
                            g_object_ref (other));
    }
  return others;
}

void
ali_ask_for_join (GtkWindow *parent, AliEditor *editor, AliVectorLayer *layer)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "join", _ ("_Join"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  g_autoptr (GPtrArray) others = list_others (ali_editor_get_map (editor), layer);
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  g_autofree char *body =
      g_strdup_printf (_ ("Its other fields are copied to “%s”."), ali_layer_get_name (ALI_LAYER (layer)));
  AliJoinDialog *self;
  AdwToast *toast;

  if (others->len == 0 || ali_table_n_columns (get_table (layer)) == 0)
    {
      toast = ali_widget_tell (parent, others->len == 0 ? _ ("Open the table that is to be joined first.")
                                                        : _ ("The layer has no field that could be the key."));
      if (toast != NULL && others->len == 0)
        g_object_set (toast, "button-label", _ ("Open…"), "action-name", "file.open", NULL);
      return;
    }
  self = g_object_new (ali_join_dialog_get_type (), NULL);
  self->window = parent;
  self->editor = editor;
  self->layer = g_object_ref (layer);
  self->others = g_ptr_array_ref (others);
  for (guint i = 0; i < others->len; i++)
    gtk_string_list_append (names, ali_layer_get_name (g_ptr_array_index (others, i)));
  list_fields (self->key, get_table (layer));
  gtk_drop_down_set_model (self->other, G_LIST_MODEL (names));
  on_other_chosen (self);
  g_signal_connect_object (self->other, "notify::selected", G_CALLBACK (on_other_chosen), self, G_CONNECT_SWAPPED);
  self->dialog = ali_ask (parent, _ ("Join a Table"), body, answers);
  g_object_set (self->dialog, "extra-child", self, NULL);
  g_signal_connect_object (self->dialog, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
  ali_widget_set_update (self, update);
}

static void
ali_join_dialog_finalize (GObject *object)
{
  g_object_unref (ALI_JOIN_DIALOG (object)->layer);
  g_ptr_array_unref (ALI_JOIN_DIALOG (object)->others);
  G_OBJECT_CLASS (ali_join_dialog_parent_class)->finalize (object);
}

static void
ali_join_dialog_class_init (AliJoinDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_join_dialog_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/join-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AliJoinDialog, other);
  gtk_widget_class_bind_template_child (widget_class, AliJoinDialog, key);
  gtk_widget_class_bind_template_child (widget_class, AliJoinDialog, other_key);
  gtk_widget_class_bind_template_child (widget_class, AliJoinDialog, summary);
  gtk_widget_class_bind_template_child (widget_class, AliJoinDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
}

static void
ali_join_dialog_init (AliJoinDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
