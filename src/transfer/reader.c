#include "transfer/reader.h"

bool reader_read(const struct reader *reader)
{
    return reader_sees_json(reader->source) ? reader_read_json(reader) : reader_read_table(reader);
}
