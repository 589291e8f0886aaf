/* Creating and upgrading the schema, from the migrations in sql/. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H

#include "store/store.h"

/* The number of the last migration. */
int schema_version(void);

/* Brings every shard up to date and, the first time, deals the buckets out among them. It is safe
 * to repeat, also after a kill. The store's role must be DB_MIGRATOR. Logs what went wrong. */
MUST_CHECK bool schema_migrate(struct store *store);

/* The tables alone, on one shard. */
MUST_CHECK bool schema_migrate_shard(struct db *db);

#endif
