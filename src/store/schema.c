#include "store/schema.h"

#include <sodium.h>
#include <stdlib.h>

#include "store/bucket_tables.h"
#include "util/embedded.h"
#include "util/log.h"

/* 0 for a file that is no migration. */
static int migration_number(const struct embedded_file *file)
{
    return text_starts_with(file->path, "sql/") ? (int)strtol(file->path + 4, NULL, 10) : 0;
}

int schema_version(void)
{
    int version = 0;
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        version = GREATER(version, migration_number(file));
    return version;
}

static bool run_script(struct db *db, const char *script)
{
    struct arena arena = {0};
    bool good = true;
    for (const char *end; good && (end = strstr(script, ";\n")); script = end + 2)
        good = db_run(db, arena_copy(&arena, script, (size_t)(end - script)));
    arena_free(&arena);
    return good;
}

const char *schema_restore_remedy(const char *name)
{
    if (strcmp(name, SHARD_LOADING) == 0)
        return "unless a restore is running, run brevis-restore again";
    if (strcmp(name, SHARD_LOADED) == 0)
        return "unless a restore is running, run brevisctl restore finish";
    return NULL;
}

enum lookup schema_find_shard(struct db *db)
{
    db_run(db, "SELECT 1 FROM information_schema.tables "
               "WHERE table_schema = " THIS_DATABASE " AND table_name = _utf8mb4'shard'");
    if (db_next(db))
        db_run(db, "SELECT name, schema_version FROM shard");
    return store_next_row(db);
}

/* Returns -1 if the shard cannot be migrated. */
static int stored_version(struct db *db)
{
    enum lookup found = schema_find_shard(db);
    if (found != LOOKUP_FOUND)
        return found == LOOKUP_ABSENT ? 0 : -1;

    int version = (int)db_int(db, 1);
    const char *remedy = schema_restore_remedy(db_text(db, 0));
    if (remedy)
        log_error("a restore has closed shard %s: %s", db_shard_name(db), remedy);
    else if (strcmp(db_text(db, 0), db_shard_name(db)) != 0)
        log_error("the database given for shard %s belongs to the shard %s", db_shard_name(db),
                  db_text(db, 0));
    else if (version > schema_version())
        log_error("shard %s has schema version %d, and this program knows only %d: upgrade Brevis",
                  db_shard_name(db), version, schema_version());
    else
        return version;
    return -1;
}

bool schema_migrate_shard(struct db *db)
{
    int version = stored_version(db);
    if (version < 0)
        return false;
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        int number = migration_number(file);
        if (number <= version)
            continue;
        if (number != ++version)
            log_panic("%s is not the next migration", file->path);
        if (!run_script(db, file->text) ||
            !db_run(db,
                    "INSERT INTO shard (name, schema_version) VALUES (?, ?) "
                    "ON DUPLICATE KEY UPDATE schema_version = GREATEST(schema_version, ?)",
                    DB_TEXT(db_shard_name(db)), DB_INT(number), DB_INT(number))) {
            log_error("%s failed on shard %s: %s", file->path, db_shard_name(db), db_failure(db));
            return false;
        }
    }
    return true;
}

static void found_installation(struct db *home, void *context)
{
    const struct settings *settings = ((const struct store *)context)->settings;
    unsigned char code_key[PERMUTATION_KEY_SIZE], address_key[ADDRESS_KEY_SIZE];
    randombytes_buf(code_key, sizeof code_key);
    randombytes_buf(address_key, sizeof address_key);
    db_run(home,
           "INSERT INTO installation (ready, revision, cache_epoch, code_key, address_key, "
           "code_counter) VALUES (FALSE, 1, ?, ?, ?, 0)",
           DB_INT(randombytes_random()), DB_BYTES(code_key, sizeof code_key),
           DB_BYTES(address_key, sizeof address_key));

    db_add(home, "INSERT INTO shard_map (number, shard) VALUES ");
    for (int bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        db_add_comma(home, (size_t)bucket);
        db_add(home, "(?, ?)", DB_INT(bucket),
               DB_TEXT(settings->shards[bucket * settings->shard_count / BUCKET_COUNT].name));
    }
    db_send(home);
}

/* A new first shard in front of used ones would otherwise found a second installation. */
static bool are_all_unused(struct store *store)
{
    for (int i = 0; i < store->settings->shard_count; i++) {
        struct db *db = store->shards[i];
        db_run(db, "SELECT 1 FROM buckets LIMIT 1");
        enum lookup used = store_next_row(db);
        if (used == LOOKUP_FOUND)
            log_error("shard %s is in use, but the first shard, %s, is not its home: list the home "
                      "shard first, or restore it",
                      db_shard_name(db), db_shard_name(store->home));
        if (used != LOOKUP_ABSENT)
            return false;
    }
    return true;
}

static bool give_buckets(struct db *home, struct db *db)
{
    size_t count = 0;
    if (!db_run(home, "SELECT number FROM shard_map WHERE shard = ?", DB_TEXT(db_shard_name(db))))
        return false;
    while (db_next(home))
        db_add(db, count++ ? ", (?, TRUE)" : "INSERT INTO buckets (number, owned) VALUES (?, TRUE)",
               DB_INT(db_int(home, 0)));
    return !count || db_run(db, " ON DUPLICATE KEY UPDATE number = number");
}

static bool deal_buckets(struct store *store)
{
    struct db *home = store->home;
    db_run(home, "SELECT ready FROM installation");
    enum lookup founded = store_next_row(home);
    if (founded == LOOKUP_FOUND && db_int(home, 0))
        return true;
    if (founded == LOOKUP_LATER)
        return false;
    if (founded == LOOKUP_ABSENT) {
        enum db_status status =
            are_all_unused(store) ? db_transact(home, found_installation, store) : DB_FAILED;
        if (status != DB_OK && status != DB_DUPLICATE)
            return false;
    }
    for (int i = 0; i < store->settings->shard_count; i++)
        if (!give_buckets(home, store->shards[i]))
            return false;
    return db_run(home, "UPDATE installation SET ready = TRUE");
}

bool schema_migrate(struct store *store)
{
    bool good = true;
    for (int i = 0; i < store->settings->shard_count; i++)
        good &= schema_migrate_shard(store->shards[i]);
    return good && deal_buckets(store);
}
