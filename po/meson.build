i18n.gettext('alidade', preset: 'glib')
