shader_resources = gnome.compile_resources('ali-shaders', 'shaders.gresource.xml', c_name: 'ali_shaders')
