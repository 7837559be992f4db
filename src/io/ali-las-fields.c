#include "io/ali-las-fields.h"

#include "base/ali-file.h"

/* A description of extra bytes. */
enum
{
  EXTRA_BYTES_RECORD = 4,
  AT_TYPE = 2,
  AT_OPTIONS = 3,
  AT_NAME = 4,
  NAME_SIZE = 32,
  AT_NO_DATA = 40,
  AT_SCALE = 112,
  AT_OFFSET = 136,
  DESCRIPTION_SIZE = 192,
  MAX_DESCRIPTIONS = 341, /* what fits into an ordinary record */

  HAS_NO_DATA = 1 << 0,
  HAS_SCALE = 1 << 3,
  HAS_OFFSET = 1 << 4,

  N_TYPES = 10,
  MAX_ELEMENTS = 3, /* the types after the tenth are pairs and triples, which the specification has given up */
};

#define WHOLE(name, at, size) { name, ALI_STORAGE_UNSIGNED, at, size }
#define BITS(name, at, shift, n_bits) { name, ALI_STORAGE_UNSIGNED, at, 1, shift, n_bits }
#define FLOAT(name, at, size) { name, ALI_STORAGE_FLOAT, at, size }

static const AliCloudField legacy_fields[] = {
  WHOLE ("intensity", 12, 2),           BITS ("classification", 15, 0, 5), BITS ("return_number", 14, 0, 3),
  BITS ("number_of_returns", 14, 3, 3), WHOLE ("point_source_id", 18, 2),  WHOLE ("user_data", 17, 1),
};

static const AliCloudField legacy_details[] = {
  { "scan_angle", ALI_STORAGE_SIGNED, 16, 1 },
  BITS ("scan_direction", 14, 6, 1),
  BITS ("edge_of_flight_line", 14, 7, 1),
  BITS ("synthetic", 15, 5, 1),
  BITS ("key_point", 15, 6, 1),
  BITS ("withheld", 15, 7, 1),
};

static const AliCloudField extended_fields[] = {
  WHOLE ("intensity", 12, 2),           WHOLE ("classification", 16, 1),  BITS ("return_number", 14, 0, 4),
  BITS ("number_of_returns", 14, 4, 4), WHOLE ("point_source_id", 20, 2), WHOLE ("user_data", 17, 1),
};

static const AliCloudField extended_details[] = {
  { "scan_angle", ALI_STORAGE_SIGNED, 18, 2, .scale = 0.006 },
  BITS ("scan_direction", 15, 6, 1),
  BITS ("edge_of_flight_line", 15, 7, 1),
  BITS ("synthetic", 15, 0, 1),
  BITS ("key_point", 15, 1, 1),
  BITS ("withheld", 15, 2, 1),
  BITS ("overlap", 15, 3, 1),
  BITS ("scanner_channel", 15, 4, 2),
};

static const AliCloudField time_fields[] = { FLOAT ("gps_time", 0, 8) };
static const AliCloudField color_fields[] = { WHOLE ("red", 0, 2), WHOLE ("green", 2, 2), WHOLE ("blue", 4, 2) };
static const AliCloudField infrared_fields[] = { WHOLE ("infrared", 0, 2) };

static const AliCloudField wave_fields[] = {
  WHOLE ("wave_descriptor", 0, 1), WHOLE ("wave_offset", 1, 8), WHOLE ("wave_size", 9, 4),
  FLOAT ("wave_location", 13, 4),  FLOAT ("wave_dx", 17, 4),    FLOAT ("wave_dy", 21, 4),
  FLOAT ("wave_dz", 25, 4),
};

static gboolean
is_taken (const GArray *fields, const char *name)
{
  for (guint i = 0; i < fields->len; i++)
    if (g_ascii_strcasecmp (g_array_index (fields, AliCloudField, i).name, name) == 0)
      return TRUE;
  return FALSE;
}

void
ali_cloud_fields_add (GArray *fields, AliCloudField field)
{
  g_autofree char *name = g_strdup (field.name);

  for (guint number = 2; is_taken (fields, name); number++)
    {
      g_free (name);
      name = g_strdup_printf ("%s_%u", field.name, number);
    }
  field.name = g_intern_string (name);
  g_array_append_val (fields, field);
}

static void
add_group (GArray *fields, const AliCloudField *group, guint count, guint at)
{
  for (guint i = 0; i < count; i++)
    {
      AliCloudField field = group[i];

      field.at += at;
      ali_cloud_fields_add (fields, field);
    }
}

#define ADD_GROUP(fields, group, at) add_group (fields, group, G_N_ELEMENTS (group), at)

/* The description has the value that stands for none as the widest type of its kind. */
static void
read_no_data (AliCloudField *field, const guint8 *widened)
{
  guint spare = 64 - 8 * field->size;
  guint64 bits = ALI_READ (guint64, widened);

  field->no_data = bits << spare >> spare;
  if (field->storage == ALI_STORAGE_FLOAT && field->size == sizeof (float))
    field->no_data = ALI_READ (guint32, &(float){ (float) ALI_READ (double, widened) });
  field->has_no_data = field->storage == ALI_STORAGE_FLOAT || field->no_data == bits ||
                       (field->storage == ALI_STORAGE_SIGNED && (gint64) (bits << spare) >> spare == (gint64) bits);
}

static gboolean
add_element (GArray *fields, const guint8 *description, AliCloudField field, gsize element, guint n_elements)
{
  g_autofree char *raw = g_strndup ((const char *) description + AT_NAME, NAME_SIZE);
  g_autofree char *stem = g_strstrip (g_utf8_make_valid (raw, -1));
  g_autofree char *numbered = g_strdup_printf ("%s_%zu", stem[0] != '\0' ? stem : "extra", element + 1);
  guint options = description[AT_OPTIONS];

  field.name = n_elements > 1 || stem[0] == '\0' ? numbered : stem;
  if (options & (HAS_SCALE | HAS_OFFSET))
    {
      field.scale = options & HAS_SCALE ? ALI_READ (double, description + AT_SCALE + 8 * element) : 1;
      field.offset = options & HAS_OFFSET ? ALI_READ (double, description + AT_OFFSET + 8 * element) : 0;
      if (!isnormal (field.scale) || !isfinite (field.offset))
        return FALSE;
      if (field.scale == 1 && field.offset == 0)
        field.scale = 0;
    }
  if (options & HAS_NO_DATA)
    read_no_data (&field, description + AT_NO_DATA + 8 * element);
  ali_cloud_fields_add (fields, field);
  return TRUE;
}

/* Moves *@at past the bytes that @body describes. If it describes more than a point has, all of it is void. */
static gboolean
add_described (GArray *fields, GBytes *body, gsize *at, gsize record_size)
{
  gsize size = 0;
  const guint8 *description = body != NULL ? g_bytes_get_data (body, &size) : NULL;
  guint n_before = fields->len;
  gboolean is_whole = TRUE;

  for (; size >= DESCRIPTION_SIZE; size -= DESCRIPTION_SIZE, description += DESCRIPTION_SIZE)
    {
      static const guint8 sizes[N_TYPES] = { 1, 1, 2, 2, 4, 4, 8, 8, 4, 8 };
      guint type = (description[AT_TYPE] + N_TYPES - 1) % N_TYPES;
      guint n_elements = (description[AT_TYPE] + N_TYPES - 1) / N_TYPES;
      AliStorage storage = type >= 8 ? ALI_STORAGE_FLOAT : type % 2 ? ALI_STORAGE_SIGNED : ALI_STORAGE_UNSIGNED;

      /* Bytes of no stated type have their number where the options would be. */
      *at += n_elements == 0 ? description[AT_OPTIONS] : 0;
      if (n_elements > MAX_ELEMENTS || *at + (gsize) n_elements * sizes[type] > record_size)
        {
          g_array_set_size (fields, n_before);
          return FALSE;
        }
      for (guint i = 0; i < n_elements; i++, *at += sizes[type])
        is_whole &=
            add_element (fields, description, (AliCloudField){ NULL, storage, *at, sizes[type] }, i, n_elements);
    }
  return is_whole && size == 0;
}

/* Some surveys spread their descriptions over several records. */
static gboolean
add_extra_bytes (GArray *fields, const AliLasHeader *header, int fd)
{
  gsize at = header->format.size, room = (gsize) MAX_DESCRIPTIONS * DESCRIPTION_SIZE;
  gboolean is_whole = TRUE;

  for (guint i = 0; i < header->records->len && is_whole; i++)
    {
      const AliLasRecord *record = &g_array_index (header->records, AliLasRecord, i);
      g_autoptr (GBytes) body = NULL;

      if (!ali_las_record_is (record, "LASF_Spec", EXTRA_BYTES_RECORD))
        continue;
      body = ali_las_record_read (record, fd, room);
      is_whole = record->body_size <= room && add_described (fields, body, &at, header->record_size);
      room -= record->body_size;
    }
  return is_whole;
}

GArray *
ali_las_list_fields (const AliLasHeader *header, int fd, gboolean *is_whole)
{
  static const char *const axes[] = { "x", "y", "z" };
  const AliLasFormat *format = &header->format;
  GArray *fields = g_array_new (FALSE, FALSE, sizeof (AliCloudField));

  for (guint i = 0; i < G_N_ELEMENTS (axes); i++)
    ali_cloud_fields_add (fields, (AliCloudField){ axes[i], ALI_STORAGE_SIGNED, 4 * i, 4, .scale = header->scale[i],
                                                   .offset = header->offset[i] });
  if (format->extended)
    ADD_GROUP (fields, extended_fields, 0);
  else
    ADD_GROUP (fields, legacy_fields, 0);
  if (format->time_at > 0)
    ADD_GROUP (fields, time_fields, format->time_at);
  if (format->color_at > 0)
    ADD_GROUP (fields, color_fields, format->color_at);
  if (format->infrared_at > 0)
    ADD_GROUP (fields, infrared_fields, format->infrared_at);
  if (format->extended)
    ADD_GROUP (fields, extended_details, 0);
  else
    ADD_GROUP (fields, legacy_details, 0);
  if (format->wave_at > 0)
    ADD_GROUP (fields, wave_fields, format->wave_at);
  *is_whole = add_extra_bytes (fields, header, fd);
  return fields;
}
