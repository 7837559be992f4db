#pragma once

#include "io/ali-las-header.h"
#include "map/ali-cloud-field.h"

/* The AliCloudField of the point format, and of the extra bytes that the file describes. *@is_whole is FALSE if some of
 * that description makes no sense. */
GArray *ali_las_list_fields (const AliLasHeader *header, int fd, gboolean *is_whole);

/* Adds @field under its name, or under one like it that none of @fields has in any case of letters. */
void ali_cloud_fields_add (GArray *fields, AliCloudField field);
