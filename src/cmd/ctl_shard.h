/* What the commands on shards have in common. */
#ifndef CMD_CTL_SHARD_H
#define CMD_CTL_SHARD_H

#include "cmd/program.h"

/* Sets a bit for each shard that is named. Logs a name that is not in the settings. */
MUST_CHECK bool shards_named(const struct settings *settings, struct text_list names,
                             uint64_t *shards);

#endif
