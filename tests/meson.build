environment = {
  'ALIDADE': alidade.full_path(),
  'ALIDADE_APP_ID': app_id,
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'intercept_tls_get_addr=0:print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'MALLOC_PERTURB_': '0',
  'MESA_SHADER_CACHE_DIR': meson.current_build_dir() / 'shader-cache',
  'PYTHONDONTWRITEBYTECODE': '1',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'XDG_STATE_HOME': meson.current_build_dir() / 'state',
}
gl_apis = ['gl', 'gles']

# One library for all of the programs, since link-time optimisation would otherwise run for each.
windowless = []
foreach name, archive : archives
  windowless += name == 'ui' ? [] : archive
endforeach
libraries = [gio, math, gdal, geos, pango, png]
support = shared_library(
  'support',
  'support.c',
  link_whole: windowless,
  include_directories: includes,
  dependencies: libraries + [cairo, epoxy, laszip, proj, sqlite],
  build_by_default: false,
)
programs = {}
foreach name : ['base', 'camera', 'drawing', 'expression', 'geometry', 'labels', 'las', 'perspective', 'points', 'project', 'projection', 'qml', 'render', 'restyle', 'styles', 'symbols', 'tools']
  programs += {name: executable('test-' + name, 'test-' + name + '.c', link_with: support, include_directories: includes, dependencies: libraries + [cairo, epoxy], build_by_default: false)}
endforeach

foreach name : ['base', 'camera', 'drawing', 'expression', 'geometry', 'las', 'points', 'project', 'projection', 'qml', 'styles', 'tools']
  test(name, programs[name], env: environment, protocol: 'tap', timeout: 300)
endforeach
foreach api : gl_apis
  foreach name : ['labels', 'perspective', 'render', 'restyle', 'symbols']
    test(name + '-' + api, programs[name], env: environment + {'ALIDADE_GL': api}, suite: api, protocol: 'tap', timeout: 300)
  endforeach
endforeach

if laszip.found()
  compressor = executable('compress-las', 'compress-las.c', dependencies: laszip, build_by_default: false)
  environment += {'COMPRESS_LAS': compressor.full_path()}
endif

# Without the sanitizers, whose library would have to be loaded before it.
faults = shared_module('faults', 'faults.c', override_options: ['b_sanitize=none'], dependencies: cc.find_library('dl'), build_by_default: false)
environment += {'FAULTS': faults.full_path()}

# The distribution's Python comes first, since its packages are the ones that ./dev installs.
python = find_program('/usr/bin/python3', 'python3')
suites = {
  '3d': gl_apis,
  'attributes': [''],
  'base_maps': [''],
  'cloud_editing': [''],
  'clouds': gl_apis,
  'command_line': [''],
  'desktop': [''],
  'editing': [''],
  'exporting': [''],
  'faults': [''],
  'fields': [''],
  'geometry_edits': [''],
  'map_export': [''],
  'new_layers': [''],
  'opening': [''],
  'profile': [''],
  'projections': [''],
  'projects': [''],
  'queries': [''],
  'rasters': gl_apis,
  'recovery': [''],
  'rewriting': [''],
  'saving': [''],
  'shapefile': [''],
  'style_window': [''],
  'styling': gl_apis,
  'table_window': [''],
  'tables': [''],
  'window': gl_apis,
}
# CI has time to repeat only some of them, and chooses by these.
marks = {
  'lengthy': ['desktop', 'faults'],
  'window': ['map_export', 'style_window', 'table_window', 'window'],
  'formats': ['base_maps', 'exporting', 'opening', 'projections', 'rasters', 'rewriting', 'saving', 'shapefile'],
}
foreach name, apis : suites
  marked = []
  foreach mark, names : marks
    marked += name in names ? [mark] : []
  endforeach
  foreach api : apis
    test(
      api == '' ? name : name + '-' + api,
      python,
      args: ['-m', 'pytest', '-q', '-rpfEs', '-p', 'no:cacheprovider', files('test_' + name + '.py')],
      env: environment + (api == '' ? {} : {'ALIDADE_GL': api}),
      suite: (api == '' ? [] : [api]) + marked,
      priority: name in ['faults', 'window'] ? 1 : 0,
      depends: laszip.found() ? [alidade, faults, compressor] : [alidade, faults],
      timeout: 600,
    )
  endforeach
endforeach
