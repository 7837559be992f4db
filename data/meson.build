ui_resources = gnome.compile_resources('ali-resources', 'resources.gresource.xml', c_name: 'ali_resources')
