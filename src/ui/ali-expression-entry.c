#include "ui/ali-expression-entry.h"

#include <glib/gi18n.h>

#include "table/ali-vocabulary.h"
#include "ui/ali-widget.h"

constexpr int MAX_OFFERS = 8;
constexpr int MAX_OFFER_CHARS = 36;

struct _AliExpressionEntry
{
  GtkEntry parent_instance;

  AliFeatureLayer *layer; /* weak */
  gboolean is_condition;
  gboolean is_typed; /* the last change came from a key, and so deserves offers */
  GArray *offers;    /* AliCompletion */
  AliTextRange replaced;

  GtkWidget *popover;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (AliExpressionEntry, ali_expression_entry, GTK_TYPE_ENTRY)

static const char *
get_text (AliExpressionEntry *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self));
}

static gboolean
find_mistake (AliExpressionEntry *self, AliTextRange *place, GError **error)
{
  const char *text = get_text (self);

  return self->layer != NULL && text[strspn (text, " ")] != '\0' &&
         !ali_expression_check (text, ali_feature_layer_get_table (self->layer), self->is_condition, place, error);
}

gboolean
ali_expression_entry_check (AliExpressionEntry *self, GError **error)
{
  AliTextRange place;

  return !find_mistake (self, &place, error);
}

static void
mark (PangoAttrList *marks, AliTextRange place, PangoAttribute *attribute)
{
  attribute->start_index = place.start;
  attribute->end_index = place.end;
  pango_attr_list_insert (marks, attribute);
}

static void
show_mistake (AliExpressionEntry *self)
{
  g_autoptr (PangoAttrList) marks = pango_attr_list_new ();
  AliTextRange place;
  gboolean is_wrong = find_mistake (self, &place, NULL);

  if (is_wrong && !gtk_widget_get_visible (self->popover))
    {
      if (place.start == place.end && place.start > 0)
        place.start = g_utf8_prev_char (get_text (self) + place.start) - get_text (self);
      mark (marks, place, pango_attr_underline_new (PANGO_UNDERLINE_ERROR));
      mark (marks, place, pango_attr_underline_color_new (0xe0e0, 0x1b1b, 0x2424));
      mark (marks, place, pango_attr_background_new (0xe0e0, 0x1b1b, 0x2424));
      mark (marks, place, pango_attr_background_alpha_new (G_MAXUINT16 / 6));
    }
  gtk_entry_set_attributes (GTK_ENTRY (self), marks);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_INVALID,
                               is_wrong ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
}

static void
withdraw_offers (AliExpressionEntry *self)
{
  self->is_typed = FALSE;
  if (self->popover != NULL)
    gtk_widget_set_visible (self->popover, FALSE);
  ali_widget_queue_update (self);
}

static void
list_offer (AliExpressionEntry *self, const AliCompletion *offer)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 18);
  g_autofree char *label =
      g_str_has_suffix (offer->text, "(") ? g_strconcat (offer->text, ")", NULL) : g_strdup (offer->text);

  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "label", label, "xalign", 0.0, "hexpand", TRUE,
                                               "ellipsize", PANGO_ELLIPSIZE_END, "single-line-mode", TRUE,
                                               "max-width-chars", MAX_OFFER_CHARS, NULL));
  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "label", offer->detail, "css-classes",
                                               (const char *[]){ "dim-label", "caption", NULL }, NULL));
  gtk_list_box_append (self->list, row);
}

static void
point_at_word (AliExpressionEntry *self)
{
  GtkText *text = GTK_TEXT (gtk_editable_get_delegate (GTK_EDITABLE (self)));
  graphene_point_t at = { 0 };
  graphene_rect_t cursor;

  gtk_text_compute_cursor_extents (
      text, g_utf8_pointer_to_offset (get_text (self), get_text (self) + self->replaced.start), &cursor, NULL);
  if (gtk_widget_compute_point (GTK_WIDGET (text), GTK_WIDGET (self), &cursor.origin, &at))
    gtk_popover_set_pointing_to (
        GTK_POPOVER (self->popover),
        &(GdkRectangle){ MAX ((int) at.x, 0) - 12, 0, 1, gtk_widget_get_height (GTK_WIDGET (self)) });
}

static void
make_offers (AliExpressionEntry *self)
{
  const char *text = get_text (self);
  gsize cursor = g_utf8_offset_to_pointer (text, gtk_editable_get_position (GTK_EDITABLE (self))) - text;
  g_autofree char *word = NULL;

  gtk_widget_set_visible (self->popover, FALSE);
  if (self->layer == NULL || !ali_layer_check_loaded (ALI_LAYER (self->layer), NULL))
    return;
  g_clear_pointer (&self->offers, g_array_unref);
  self->offers =
      ali_vocabulary_complete (ali_feature_layer_get_table (self->layer), text, cursor, MAX_OFFERS, &self->replaced);
  word = g_strndup (text + self->replaced.start, cursor - self->replaced.start);
  if (self->offers->len == 0 ||
      (self->offers->len == 1 && g_ascii_strcasecmp (word, g_array_index (self->offers, AliCompletion, 0).text) == 0))
    return;
  ali_widget_empty (GTK_WIDGET (self->list));
  for (guint i = 0; i < self->offers->len; i++)
    list_offer (self, &g_array_index (self->offers, AliCompletion, i));
  point_at_word (self);
  gtk_popover_popup (GTK_POPOVER (self->popover));
}

static void
update (GtkWidget *widget)
{
  AliExpressionEntry *self = ALI_EXPRESSION_ENTRY (widget);

  if (self->is_typed && get_text (self)[0] != '\0')
    make_offers (self);
  else if (self->is_typed)
    gtk_widget_set_visible (self->popover, FALSE);
  self->is_typed = FALSE;
  show_mistake (self);
}

static void
take_offer (AliExpressionEntry *self, GtkListBoxRow *row)
{
  const char *text = get_text (self);
  int position = (int) g_utf8_pointer_to_offset (text, text + self->replaced.start);

  gtk_editable_delete_text (GTK_EDITABLE (self), position,
                            (int) g_utf8_pointer_to_offset (text, text + self->replaced.end));
  gtk_editable_insert_text (GTK_EDITABLE (self),
                            g_array_index (self->offers, AliCompletion, gtk_list_box_row_get_index (row)).text, -1,
                            &position);
  gtk_editable_set_position (GTK_EDITABLE (self), position);
  withdraw_offers (self);
}

/* No offer is chosen at first, so that Enter applies what has been typed. */
static gboolean
steer_offers (AliExpressionEntry *self, guint key)
{
  GtkListBoxRow *chosen = gtk_list_box_get_selected_row (self->list);
  int n = (int) self->offers->len, index = chosen != NULL ? gtk_list_box_row_get_index (chosen) : -1;
  gboolean is_enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;

  if (key == GDK_KEY_Down || key == GDK_KEY_Up)
    gtk_list_box_select_row (
        self->list,
        gtk_list_box_get_row_at_index (self->list, (key == GDK_KEY_Down ? index + 1 : MAX (index, 0) + n - 1) % n));
  else if (key == GDK_KEY_Tab || (is_enter && chosen != NULL))
    take_offer (self, gtk_list_box_get_row_at_index (self->list, MAX (index, 0)));
  else
    {
      if (is_enter || key == GDK_KEY_Escape)
        withdraw_offers (self);
      return key == GDK_KEY_Escape;
    }
  return GDK_EVENT_STOP;
}

static gboolean
on_key_pressed (AliExpressionEntry *self, guint key, guint code, GdkModifierType modifiers)
{
  if (self->is_typed)
    update (GTK_WIDGET (self));
  if (gtk_widget_get_visible (self->popover))
    return steer_offers (self, key);
  if (key != GDK_KEY_space || !(modifiers & GDK_CONTROL_MASK))
    return GDK_EVENT_PROPAGATE;
  make_offers (self);
  return GDK_EVENT_STOP;
}

static void
on_changed (AliExpressionEntry *self)
{
  withdraw_offers (self);
  self->is_typed = gtk_widget_has_focus (GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (self))));
}

static void
on_cursor_moved (AliExpressionEntry *self)
{
  if (!self->is_typed)
    withdraw_offers (self);
}

void
ali_expression_entry_set_layer (AliExpressionEntry *self, AliFeatureLayer *layer, gboolean is_condition)
{
  self->is_condition = is_condition;
  if (g_set_weak_pointer (&self->layer, layer))
    withdraw_offers (self);
  ali_widget_queue_update (self);
}

static void
ali_expression_entry_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GTK_WIDGET_CLASS (ali_expression_entry_parent_class)->size_allocate (widget, width, height, baseline);
  gtk_popover_present (GTK_POPOVER (ALI_EXPRESSION_ENTRY (widget)->popover));
}

static void
ali_expression_entry_dispose (GObject *object)
{
  AliExpressionEntry *self = ALI_EXPRESSION_ENTRY (object);

  g_clear_pointer (&self->popover, gtk_widget_unparent);
  g_clear_pointer (&self->offers, g_array_unref);
  g_clear_weak_pointer (&self->layer);
  G_OBJECT_CLASS (ali_expression_entry_parent_class)->dispose (object);
}

static void
ali_expression_entry_class_init (AliExpressionEntryClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ali_expression_entry_dispose;
  GTK_WIDGET_CLASS (klass)->size_allocate = ali_expression_entry_size_allocate;
}

static void
ali_expression_entry_init (AliExpressionEntry *self)
{
  GtkEventController *keys = gtk_event_controller_key_new (), *focus = gtk_event_controller_focus_new ();

  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Completions"), -1);
  self->popover = g_object_new (GTK_TYPE_POPOVER, "child", self->list, "autohide", FALSE, "has-arrow", FALSE,
                                "can-focus", FALSE, "halign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class (self->popover, "completions");
  gtk_widget_set_parent (self->popover, GTK_WIDGET (self));
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (withdraw_offers), self);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (take_offer), self);
  g_signal_connect (self, "changed", G_CALLBACK (on_changed), NULL);
  g_signal_connect (self, "notify::cursor-position", G_CALLBACK (on_cursor_moved), NULL);
  ali_widget_set_update (self, update);
}
