/* Turns a LAS file into LAZ, for the tests. */

#include <laszip/laszip_api.h>
#include <stdlib.h>

int
main (int argc, char **argv)
{
  laszip_POINTER reader, writer;
  laszip_header_struct *header;
  laszip_point_struct *point;
  laszip_BOOL compressed;

  if (argc != 3 || laszip_create (&reader) || laszip_create (&writer) ||
      laszip_open_reader (reader, argv[1], &compressed) || laszip_get_header_pointer (reader, &header) ||
      laszip_get_point_pointer (reader, &point) || laszip_set_header (writer, header) ||
      laszip_request_native_extension (writer, 1) || laszip_open_writer (writer, argv[2], 1))
    return EXIT_FAILURE;
  for (laszip_U64 i = 0; i < header->number_of_point_records || i < header->extended_number_of_point_records; i++)
    if (laszip_read_point (reader) || laszip_set_point (writer, point) || laszip_write_point (writer))
      return EXIT_FAILURE;
  return laszip_close_writer (writer) || laszip_close_reader (reader) || laszip_destroy (writer) ||
         laszip_destroy (reader);
}
