project(
  'alidade',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  # gnu2x is C23, under the only name that Meson 1.0 has for it.
  default_options: ['c_std=gnu2x', 'warning_level=2', 'optimization=2', 'debug=false', 'b_lto=true'],
)

app_id = 'org.alidade.Alidade'

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

if cc.get_id() == 'gcc' and cc.version().version_compare('< 16') and not get_option('sdk_compiler')
  error('Alidade needs GCC 16. Name one with CC=gcc-16, in a new build folder.')
endif

add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-fno-math-errno',
  ),
  # Enough for backtraces, and much quicker to build than all that -Ddebug=true adds.
  get_option('debug') ? [] : '-g1',
  '-DGETTEXT_PACKAGE="alidade"',
  '-DG_LOG_DOMAIN="alidade"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  language: 'c',
)

math = cc.find_library('m')
gio = dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system')
adwaita = dependency('libadwaita-1', version: '>= 1.2', include_type: 'system')
cairo = dependency('cairo', include_type: 'system')
epoxy = dependency('epoxy', include_type: 'system')
pango = dependency('pangocairo', version: '>= 1.50', include_type: 'system')
png = dependency('libpng', include_type: 'system')
gdal = dependency('gdal', version: '>= 3.6', include_type: 'system')
proj = dependency('proj', version: '>= 9.1', include_type: 'system')
geos = dependency('geos', version: '>= 3.11', include_type: 'system')
sqlite = dependency('sqlite3', include_type: 'system')

# LASzip has no pkg-config file.
laszip_prefix = get_option('laszip_prefix')
if laszip_prefix == ''
  laszip = cc.find_library('laszip', has_headers: 'laszip/laszip_api.h', required: get_option('laszip'))
else
  laszip = declare_dependency(
    compile_args: ['-isystem', laszip_prefix / 'include'],
    dependencies: cc.find_library('laszip', dirs: laszip_prefix / 'lib'),
  )
  # That prefix may be gone one day, so the installed program gets a copy.
  meson.add_install_script(
    'sh', '-c', 'install -D -t "$MESON_INSTALL_DESTDIR_PREFIX/lib/alidade" "$0"/lib/liblaszip.so.?', laszip_prefix,
  )
endif

config = configuration_data()
config.set_quoted('ALI_APP_ID', app_id)
config.set_quoted('ALI_VERSION', meson.project_version())
config.set10('ALI_HAVE_LASZIP', laszip.found())
configure_file(output: 'config.h', configuration: config)
includes = include_directories('.', 'src')

subdir('data')
subdir('shaders')
subdir('src')
subdir('po')
subdir('tests')

summary('LAZ', laszip.found() ? 'on' : 'off, because LASzip was not found')
