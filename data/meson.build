ui_resources = gnome.compile_resources('ali-resources', 'resources.gresource.xml', c_name: 'ali_resources')

datadir = get_option('datadir')
names = {'APP_ID': app_id, 'APP_PATH': '/' + app_id.replace('.', '/') + '/', 'VERSION': meson.project_version()}

desktop_files = []
foreach file : [
  {'template': 'app.desktop.in', 'ending': '.desktop', 'type': 'desktop', 'folder': 'applications'},
  {'template': 'app.metainfo.xml.in', 'ending': '.metainfo.xml', 'type': 'xml', 'folder': 'metainfo'},
]
  desktop_files += i18n.merge_file(
    input: configure_file(input: file['template'], output: '@PLAINNAME@', configuration: names),
    output: app_id + file['ending'],
    type: file['type'],
    po_dir: '../po',
    install: true,
    install_dir: datadir / file['folder'],
  )
endforeach

schema = configure_file(
  input: 'app.gschema.xml.in',
  output: app_id + '.gschema.xml',
  configuration: names,
  install_dir: datadir / 'glib-2.0/schemas',
)
# For the program in the build folder.
custom_target(
  input: schema,
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '@OUTDIR@'],
  build_by_default: true,
)

install_data('mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
install_data('icons/alidade.svg', rename: app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(
  'icons/alidade-symbolic.svg',
  rename: app_id + '-symbolic.svg',
  install_dir: datadir / 'icons/hicolor/symbolic/apps',
)
install_man('alidade.1')
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)
