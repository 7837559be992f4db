#include "ui/ali-form.h"

#include "base/ali-number.h"
#include "ui/ali-color-picker.h"
#include "ui/ali-widget.h"

typedef struct
{
  GtkWidget *form;
  const AliSetting *setting;
  AliFormFunc changed;
  GObject *control; /* that has the property */
  char *text;       /* last shown or reported */
  gboolean busy;    /* while it is being shown */
} Binding;

static const char *const properties[] = {
  [ALI_SETTING_NUMBER] = "value", [ALI_SETTING_SWITCH] = "active", [ALI_SETTING_CHOICE] = "selected",
  [ALI_SETTING_COLOR] = "rgba",   [ALI_SETTING_TEXT] = "text",
};

static void
free_binding (gpointer data)
{
  Binding *self = data;

  g_signal_handlers_disconnect_by_data (self->control, self);
  g_object_unref (self->control);
  g_free (self->text);
  g_free (self);
}

/* NULL if nothing is chosen. */
static char *
read_control (const Binding *self)
{
  g_auto (GValue) value = G_VALUE_INIT;
  GString *digits;

  g_object_get_property (self->control, properties[self->setting->type], &value);
  switch (self->setting->type)
    {
    case ALI_SETTING_NUMBER:
      /* A slider's steps add up to such as 0.30000000000000004. */
      digits = g_string_new (NULL);
      ali_number_append (digits, round (g_value_get_double (&value) * 1e6) / 1e6);
      return g_string_free (digits, FALSE);
    case ALI_SETTING_SWITCH:
      return g_strdup (g_value_get_boolean (&value) ? "on" : "off");
    case ALI_SETTING_CHOICE:
      return g_value_get_uint (&value) < g_strv_length ((char **) self->setting->choices)
                 ? g_strdup (self->setting->choices[g_value_get_uint (&value)])
                 : NULL;
    case ALI_SETTING_COLOR:
      return ali_color_to_string (ali_color_from_rgba (g_value_get_boxed (&value)));
    default:
      return g_value_dup_string (&value);
    }
}

static void
report (Binding *self)
{
  g_autofree char *text = self->busy ? NULL : read_control (self);

  if (text == NULL || g_strcmp0 (text, self->text) == 0)
    return;
  g_free (self->text);
  self->text = g_strdup (text);
  self->changed (self->form, self->setting, text);
}

/* The controller may outlive the form's bindings, so it reaches them through the entry's own signal. */
static void
on_focus_left (GtkEventController *focus)
{
  g_signal_emit_by_name (gtk_event_controller_get_widget (focus), "activate");
}

void
ali_slider_ignore_wheel (GtkWidget *slider)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (slider);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_SCROLL (controller))
        gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (controller), GTK_PHASE_NONE);
    }
}

static GObject *
make_control (GtkWidget *widget, const AliSetting *setting)
{
  GtkAdjustment *adjustment = NULL;

  if (setting->type == ALI_SETTING_NUMBER)
    {
      g_object_get (widget, "adjustment", &adjustment, NULL);
      if (gtk_adjustment_get_lower (adjustment) == gtk_adjustment_get_upper (adjustment))
        gtk_adjustment_configure (adjustment, setting->least, setting->least, setting->greatest, 1, 10, 0);
      ali_slider_ignore_wheel (widget);
      return G_OBJECT (adjustment);
    }
  if (setting->type == ALI_SETTING_COLOR)
    {
      GtkWidget *button = ali_color_button_new ();

      gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
      gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      gtk_widget_get_tooltip_text (widget), -1);
      adw_bin_set_child (ADW_BIN (widget), button);
      return g_object_ref (G_OBJECT (button));
    }
  if (setting->type == ALI_SETTING_TEXT)
    {
      GtkEventController *focus = gtk_event_controller_focus_new ();

      g_signal_connect (focus, "leave", G_CALLBACK (on_focus_left), NULL);
      gtk_widget_add_controller (widget, focus);
    }
  return g_object_ref (G_OBJECT (widget));
}

static void
bind_below (GtkWidget *parent, Binding pattern, const AliSetting *schema, GPtrArray *bindings)
{
  for (GtkWidget *child = gtk_widget_get_first_child (parent); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      const AliSetting *setting = ali_settings_find (schema, gtk_buildable_get_buildable_id (GTK_BUILDABLE (child)));
      g_autofree char *signal = NULL;
      Binding *binding;

      /* The rows of libadwaita have labels with ids such as "title". */
      if (setting == NULL || GTK_IS_LABEL (child))
        {
          bind_below (child, pattern, schema, bindings);
          continue;
        }
      binding = g_memdup2 (&pattern, sizeof pattern);
      binding->setting = setting;
      binding->control = make_control (child, setting);
      signal = setting->type == ALI_SETTING_TEXT ? g_strdup ("activate")
                                                 : g_strconcat ("notify::", properties[setting->type], NULL);
      g_signal_connect_swapped (binding->control, signal, G_CALLBACK (report), binding);
      g_ptr_array_add (bindings, binding);
    }
}

void
ali_form_bind (gpointer form, const AliSetting *schema, AliFormFunc changed)
{
  GPtrArray *bindings = g_ptr_array_new_with_free_func (free_binding);

  bind_below (form, (Binding){ .form = form, .changed = changed }, schema, bindings);
  g_object_set_data_full (form, "bindings", bindings, (GDestroyNotify) g_ptr_array_unref);
}

static void
show_value (const Binding *self, gconstpointer member)
{
  const char *property = properties[self->setting->type];
  GdkRGBA rgba;

  switch (self->setting->type)
    {
    case ALI_SETTING_NUMBER:
      g_object_set (self->control, property, *(const double *) member, NULL);
      break;
    case ALI_SETTING_COLOR:
      rgba = ali_color_to_rgba (*(const AliColor *) member, 1);
      g_object_set (self->control, property, &rgba, NULL);
      break;
    case ALI_SETTING_TEXT:
      g_object_set (self->control, property, self->text, NULL);
      break;
    default:
      g_object_set (self->control, property, *(const int *) member, NULL);
    }
}

void
ali_form_show (gpointer form, gconstpointer values)
{
  const GPtrArray *bindings = g_object_get_data (form, "bindings");

  for (guint i = 0; i < bindings->len; i++)
    {
      Binding *binding = g_ptr_array_index (bindings, i);
      g_autofree char *shown = binding->text;

      binding->text = ali_setting_to_string (binding->setting, values);
      binding->busy = TRUE;
      if (g_strcmp0 (shown, binding->text) != 0)
        show_value (binding, (const char *) values + binding->setting->offset);
      binding->busy = FALSE;
    }
}
