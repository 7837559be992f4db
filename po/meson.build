i18n.gettext('alidade')
