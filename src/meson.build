# One library to a folder. Each sees the headers of only the system libraries that it names, and links against only the
# folders that it uses, so a call in the wrong direction fails the build.
layers = [
  {'name': 'base', 'uses': [], 'needs': []},
  {'name': 'geo', 'uses': ['base'], 'needs': [gdal, geos, proj]},
  {'name': 'table', 'uses': ['base'], 'needs': []},
  {'name': 'map', 'uses': ['geo', 'table'], 'needs': []},
  {'name': 'edit', 'uses': ['map'], 'needs': []},
  {'name': 'io', 'uses': ['map'], 'needs': [cairo, gdal, laszip, png, sqlite]},
  {'name': 'label', 'uses': ['map'], 'needs': [pango]},
  {'name': 'render', 'uses': ['label'], 'needs': [epoxy, pango]},
  {'name': 'app', 'uses': ['edit', 'io', 'render'], 'needs': [pango]},
  {'name': 'script', 'uses': ['app'], 'needs': [cairo]},
  {'name': 'ui', 'uses': ['app'], 'needs': [adwaita, epoxy]},
]

folders = {}
archives = {}
layering_checks = []
foreach layer : layers
  subdir(layer['name'])
  used = [gio, math]
  foreach name : layer['uses']
    used += folders[name]
  endforeach
  archive = static_library(
    layer['name'],
    sources,
    c_pch: (layer['name'] == 'ui' ? 'ui' : 'base') / 'ali-precompiled.h',
    include_directories: includes,
    dependencies: used + layer['needs'],
  )
  folders += {layer['name']: declare_dependency(link_with: archive, include_directories: includes, dependencies: used)}
  archives += {layer['name']: archive}
  layering_checks += shared_library(
    'check-' + layer['name'],
    objects: archive.extract_all_objects(recursive: false),
    dependencies: used + layer['needs'],
    build_by_default: false,
  )
endforeach
alias_target('layering', layering_checks)

alidade = executable(
  'alidade',
  'main.c',
  dependencies: [folders['script'], folders['ui']],
  install: true,
  install_rpath: laszip_prefix == '' ? '' : '$ORIGIN/../lib/alidade',
)
