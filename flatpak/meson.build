configure_file(input: 'manifest.json.in', output: app_id + '.json', configuration: {'APP_ID': app_id, 'SOURCE': meson.project_source_root()})
