#include "clicks/tally.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "util/memory.h"

enum { MEMORY_FULL = 32 * 1024 * 1024, BUCKET_FULL = 8192, PLACES_MIN = 256 };

/* The code and the traits follow each other, as click_decode found them. */
struct entry {
    struct tally_line line;
    struct entry *next; /* at the same place */
    uint64_t hash;
    size_t length;
    char texts[];
};

struct tally {
    struct arena arena;
    unsigned char key[crypto_shorthash_KEYBYTES]; /* secret, since visitors choose the referrers */
    struct entry **places;
    size_t place_count, entry_count, memory;
    bool is_full;
    struct buffer lines[BUCKET_COUNT]; /* of pointers */
};

struct tally *tally_new(void)
{
    struct tally *tally = memory_new(1, sizeof *tally);
    crypto_shorthash_keygen(tally->key);
    return tally;
}

void tally_free(struct tally *tally)
{
    for (int bucket = 0; bucket < BUCKET_COUNT; bucket++)
        buffer_free(&tally->lines[bucket]);
    arena_free(&tally->arena);
    free(tally->places);
    free(tally);
}

static struct entry **place_of(const struct tally *tally, uint64_t hash)
{
    return &tally->places[hash & (tally->place_count - 1)];
}

static void put(struct tally *tally, struct entry *entry)
{
    struct entry **place = place_of(tally, entry->hash);
    entry->next = *place;
    *place = entry;
}

static void grow(struct tally *tally)
{
    struct entry **old = tally->places;
    size_t old_count = tally->place_count;
    tally->place_count = GREATER(old_count * 4, PLACES_MIN);
    tally->places = memory_new(tally->place_count, sizeof(struct entry *));
    for (size_t i = 0; i < old_count; i++) {
        for (struct entry *entry = old[i], *next; entry; entry = next) {
            next = entry->next;
            put(tally, entry);
        }
    }
    free(old);
}

static void add_entry(struct tally *tally, const struct click *click, uint64_t hash, size_t length)
{
    struct entry *entry = arena_new(&tally->arena, 1, sizeof *entry + length);
    *entry = (struct entry){{*click, 1}, .hash = hash, .length = length};
    struct click *kept = &entry->line.click;
    kept->at -= kept->at % HOUR;
    kept->key.code = memcpy(entry->texts, click->key.code, length);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        kept->traits[trait] = entry->texts + (click->traits[trait] - click->key.code);
    put(tally, entry);

    struct buffer *lines = &tally->lines[click->key.bucket];
    buffer_add(lines, &(struct tally_line *){&entry->line}, sizeof(struct tally_line *));
    tally->entry_count++;
    tally->memory += sizeof *entry + length;
    tally->is_full |=
        tally->memory >= MEMORY_FULL || lines->length / sizeof(struct tally_line *) >= BUCKET_FULL;
}

void tally_add(struct tally *tally, const struct click *click)
{
    if (tally->entry_count >= tally->place_count)
        grow(tally);
    const char *texts = click->key.code;
    size_t length = (size_t)(strchr(click->traits[TRAIT_COUNT - 1], '\0') + 1 - texts);
    usec hour = click->at / HOUR;
    uint64_t hash;
    crypto_shorthash((unsigned char *)&hash, (const unsigned char *)texts, length, tally->key);
    hash ^= (uint64_t)(click->link_id ^ hour);

    for (struct entry *entry = *place_of(tally, hash); entry; entry = entry->next) {
        const struct click *kept = &entry->line.click;
        if (entry->hash == hash && kept->link_id == click->link_id && kept->at == hour * HOUR &&
            kept->bot == click->bot && entry->length == length &&
            memcmp(entry->texts, texts, length) == 0) {
            entry->line.count++;
            return;
        }
    }
    add_entry(tally, click, hash, length);
}

bool tally_is_full(const struct tally *tally)
{
    return tally->is_full;
}

static int compare_lines(const void *one, const void *other)
{
    const struct click *a = &(*(const struct tally_line *const *)one)->click,
                       *b = &(*(const struct tally_line *const *)other)->click;
    return a->link_id != b->link_id ? ORDER_OF(a->link_id, b->link_id) : ORDER_OF(a->at, b->at);
}

const struct tally_line *const *tally_lines(struct tally *tally, uint16_t bucket, size_t *count)
{
    struct buffer *lines = &tally->lines[bucket];
    *count = lines->length / sizeof(struct tally_line *);
    if (*count)
        qsort(lines->bytes, *count, sizeof(struct tally_line *), compare_lines);
    return (const struct tally_line *const *)(void *)lines->bytes;
}
