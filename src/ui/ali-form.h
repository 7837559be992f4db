/* Binds the widgets of a template to a struct of settings. A widget stands for the setting whose name is its id:
 *
 *   number  a GtkRange or GtkSpinButton, which takes the setting's range unless its adjustment has one
 *   switch  anything with "active"
 *   choice  anything with "selected", whose items are in the order of the choices
 *   colour  an empty AdwBin, which gets a button with the bin's tooltip
 *   text    a GtkEntry, which applies on Enter and when it loses the focus
 */

#pragma once

#include <adwaita.h>

#include "map/ali-settings.h"

/* The user has changed one setting. Pass @text to ali_setting_parse(). */
typedef void (*AliFormFunc) (GtkWidget *form, const AliSetting *setting, const char *text);

/* Call it once, after gtk_widget_init_template(). */
void ali_form_bind (gpointer form, const AliSetting *schema, AliFormFunc changed);

/* Does not call back, and leaves an entry alone while its setting stays the same. */
void ali_form_show (gpointer form, gconstpointer values);

/* The wheel is for the panel, which would otherwise change each number that it scrolls past. */
void ali_slider_ignore_wheel (GtkWidget *slider);
