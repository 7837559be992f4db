#include "io/ali-journal-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/ali-error.h"
#include "base/ali-memory.h"
#include "io/ali-staging.h"

constexpr int FORMAT_VERSION = 1;
constexpr int ALIGNMENT = 8; /* that GVariant needs */

/* A larger step takes several records, which reuse the same little memory. */
constexpr guint RECORD_ROWS = 4096;

/* Before each record. */
typedef struct
{
  guint64 size, checksum;
} Frame;

/* FNV-1a by words, which is quick enough for a step of a million rows. It only has to tell a torn write. */
static guint64
checksum (const guint8 *data, gsize size)
{
  guint64 sum = 0xcbf29ce484222325, word;

  for (gsize at = 0; at < size; at += sizeof word)
    {
      word = 0;
      memcpy (&word, data + at, MIN (size - at, sizeof word));
      sum = (sum ^ word ^ sum >> 32) * 0x100000001b3;
    }
  return sum;
}

static gsize
pad (gsize size)
{
  return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static char *
get_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "alidade", "journals", NULL);
}

/* What the names of an owner's journals begin with. A link leads to the same ones as its target. */
static char *
get_prefix (const AliJournalOwner *owner)
{
  char *real = owner->path != NULL ? realpath (owner->path, NULL) : NULL;
  g_autofree char *key = g_strconcat (real != NULL ? real : owner->path, "\n", owner->name, NULL);

  free (real);
  return owner->path != NULL ? g_compute_checksum_for_string (G_CHECKSUM_SHA1, key, -1) : g_strdup ("scratch");
}

static gboolean
write_all (AliJournal *self, const void *data, gsize size)
{
  for (gssize written; size > 0; size -= written, data = (const char *) data + written)
    {
      written = write (self->descriptor, data, size);
      if (written <= 0)
        return FALSE;
      self->size += written;
    }
  return TRUE;
}

/* Takes over a floating @record. */
gboolean
ali_journal_write (AliJournal *self, GVariant *record, GError **error)
{
  g_autoptr (GVariant) held = g_variant_ref_sink (record);
  gsize size = g_variant_get_size (held);
  g_autofree guint8 *data = ali_expect_filling (g_malloc (size), size);
  Frame frame = { size };

  g_variant_store (held, data);
  frame.checksum = checksum (data, size);
  return (write_all (self, &frame, sizeof frame) && write_all (self, data, size) &&
          write_all (self, (char[ALIGNMENT]){ 0 }, pad (size) - size)) ||
         ali_fail_to_write (error);
}

/* Takes over @path. */
static AliJournal *
open_locked (char *path, int flags)
{
  g_autoptr (AliJournal) self =
      g_memdup2 (&(AliJournal){ path, g_open (path, flags | O_CLOEXEC, 0600) }, sizeof (AliJournal));

  return self->descriptor >= 0 && flock (self->descriptor, LOCK_EX | (flags & O_CREAT ? 0 : LOCK_NB)) == 0
             ? g_steal_pointer (&self)
             : NULL;
}

AliJournal *
ali_journal_create (const AliJournalOwner *owner, AliFeatureLayer *layer, GError **error)
{
  g_autofree char *folder = get_folder (), *prefix = get_prefix (owner);
  const AliShapeType *type =
      ALI_IS_VECTOR_LAYER (layer) ? ali_vector_layer_get_shape_type (ALI_VECTOR_LAYER (layer)) : &(AliShapeType){ 0 };
  const AliCrs *crs = ali_layer_get_crs (ALI_LAYER (layer));
  AliJournal *self;

  g_mkdir_with_parents (folder, 0700);
  self = open_locked (g_strdup_printf ("%s/%s-%016" G_GINT64_MODIFIER "x-%08x.journal", folder, prefix,
                                       g_get_real_time (), g_random_int ()),
                      O_WRONLY | O_CREAT | O_EXCL);
  if (self == NULL)
    (void) ali_fail_to_write (error);
  else if (!ali_journal_write (
               self,
               g_variant_new_parsed ("{'version': <%u>, 'path': <%^ay>, 'name': <%s>, 'stamp': <%s>, 'crs': <%s>, "
                                     "'reading': <%s>, 'type': <(%u, %u, %b)>}",
                                     FORMAT_VERSION, owner->path != NULL ? owner->path : "", owner->name,
                                     owner->stamp != NULL ? owner->stamp : "", crs != NULL ? ali_crs_get_wkt (crs) : "",
                                     owner->reading, type->kind, type->ordinates, type->is_tabular),
               error))
    g_clear_pointer (&self, ali_journal_discard);
  return self;
}

gboolean
ali_journal_append (AliJournal *self, AliVectorLayer *layer, const AliTouched *touched, GError **error)
{
  for (guint first = 0; first == 0 || first < touched->rows->len; first += RECORD_ROWS)
    if (!ali_journal_write (
            self, ali_journal_describe_step (layer, touched, first, MIN (touched->rows->len - first, RECORD_ROWS)),
            error))
      return FALSE;
  return TRUE;
}

gboolean
ali_journal_restamp (AliJournal *self, const char *stamp, GError **error)
{
  return ali_journal_write (self, g_variant_new_parsed ("{'stamp': <%s>}", stamp), error);
}

gboolean
ali_journal_note_save (AliJournal *self, const char *revision, GError **error)
{
  return ali_journal_write (self, g_variant_new_parsed ("{'revision': <%s>}", revision), error);
}

/* By its name, since a copy of the descriptor would keep the lock. */
static void
flush_file (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  ali_flush_path (path, NULL);
  g_task_return_boolean (task, TRUE);
}

void
ali_journal_flush (AliJournal *self)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

  g_task_set_task_data (task, g_strdup (self->path), g_free);
  g_task_run_in_thread (task, flush_file);
}

gsize
ali_journal_get_size (const AliJournal *self)
{
  return self->size;
}

/* Returns whether there is a step among them. */
static gboolean
read_records (AliJournal *self)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new_from_fd (self->descriptor, FALSE, NULL);
  g_autoptr (GBytes) bytes = file != NULL ? g_mapped_file_get_bytes (file) : g_bytes_new (NULL, 0);
  const guint8 *data = g_bytes_get_data (bytes, &self->size);
  gboolean has_step = FALSE;
  Frame frame;

  self->records = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  for (gsize at = 0; at + sizeof frame <= self->size; at += pad (frame.size))
    {
      g_autoptr (GBytes) record = NULL;

      memcpy (&frame, data + at, sizeof frame);
      at += sizeof frame;
      if (frame.size > self->size - at || checksum (data + at, frame.size) != frame.checksum)
        break;
      record = g_bytes_new_from_bytes (bytes, at, frame.size);
      g_ptr_array_add (self->records,
                       g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, record, FALSE)));
      has_step |= ali_journal_ends_step (g_ptr_array_index (self->records, self->records->len - 1));
    }
  return has_step;
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) b, *(char *const *) a);
}

AliJournal *
ali_journal_find (const AliJournalOwner *owner)
{
  g_autofree char *folder = get_folder (), *prefix = get_prefix (owner);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    if (g_str_has_prefix (name, prefix))
      g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_newest_first);
  for (guint i = 0; i < names->len; i++)
    {
      g_autoptr (AliJournal) self =
          open_locked (g_build_filename (folder, g_ptr_array_index (names, i), NULL), O_RDONLY);
      guint32 version = 0;

      /* One from a later Alidade is left for that. */
      if (self != NULL && read_records (self) &&
          g_variant_lookup (g_ptr_array_index (self->records, 0), "version", "u", &version) &&
          version == FORMAT_VERSION)
        return g_steal_pointer (&self);
    }
  return NULL;
}

static const char *
find_last_text (const AliJournal *self, const char *key)
{
  const char *text = "";

  for (guint i = 0; i < self->records->len; i++)
    g_variant_lookup (g_ptr_array_index (self->records, i), key, "&s", &text);
  return text;
}

const char *
ali_journal_get_stamp (const AliJournal *self)
{
  return find_last_text (self, "stamp");
}

const char *
ali_journal_get_revision (const AliJournal *self)
{
  const char *revision = NULL;

  g_variant_lookup (g_ptr_array_index (self->records, self->records->len - 1), "revision", "&s", &revision);
  return revision;
}

const char *
ali_journal_get_reading (const AliJournal *self)
{
  return find_last_text (self, "reading");
}

const char *
ali_journal_get_name (const AliJournal *self)
{
  return find_last_text (self, "name");
}

void
ali_journal_close (AliJournal *self)
{
  int cause = errno;

  g_clear_pointer (&self->records, g_ptr_array_unref);
  if (self->descriptor >= 0)
    g_close (self->descriptor, NULL);
  g_free (self->path);
  g_free (self);
  errno = cause;
}

void
ali_journal_discard (AliJournal *self)
{
  g_unlink (self->path);
  ali_journal_close (self);
}
