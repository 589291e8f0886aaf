#include "service/limits.h"

#include <arpa/inet.h>
#include <sodium.h>

/* How many addresses' worth of attempts one password has to bear. */
enum { PASSWORD_CROWD = 20 };

enum purpose { FOR_CHANGES, FOR_AUTH, FOR_SIGN_IN, FOR_UNKNOWN_CODES, FOR_PASSWORD };

/* What a bucket's name is a hash of. With the rate in it, a new rate starts with a full bucket. */
struct identity {
    int64_t purpose, user, interval, burst;
    unsigned char network[8];
    char subject[EMAIL_MAX + 10];
};

static void set_network(struct identity *identity, const char *address)
{
    struct in6_addr v6;
    if (inet_pton(AF_INET6, address, &v6) != 1)
        inet_pton(AF_INET, address, identity->network + 4);
    else if (IN6_IS_ADDR_V4MAPPED(&v6))
        memcpy(identity->network + 4, v6.s6_addr + 12, 4);
    else
        memcpy(identity->network, v6.s6_addr, 8);
}

static struct token_bucket bucket_of(const struct service *service, const struct identity *identity)
{
    struct token_bucket bucket = {.interval = identity->interval, .burst = identity->burst};
    size_t length = offsetof(struct identity, subject) + strlen(identity->subject);
    crypto_shorthash_siphashx24(bucket.name, (const unsigned char *)identity, length,
                                service_directory(service)->address_key);
    return bucket;
}

static struct identity per_minute(enum purpose purpose, int64_t count, const char *address)
{
    struct identity identity = {
        .purpose = purpose, .interval = GREATER(MINUTE / count, 1), .burst = count};
    set_network(&identity, address);
    return identity;
}

static struct allowance take(struct service *service, const struct identity *identity, int64_t cost)
{
    struct token_bucket bucket = bucket_of(service, identity);
    return token_bucket_take(service->redis, service->commons->node->token_buckets, &bucket, cost);
}

struct allowance limits_take_changes(struct service *service, const struct user *user,
                                     int64_t count)
{
    if (user->rate == RATE_UNLIMITED)
        return (struct allowance){.granted = true};
    double rate = user->rate == RATE_DEFAULT ? service->settings->limits.rate : user->rate;
    struct identity identity = {
        .purpose = FOR_CHANGES,
        .user = user->id,
        .interval = GREATER((usec)((double)SECOND / rate), 1),
        .burst = user->burst ? user->burst : service->settings->limits.burst,
    };
    return take(service, &identity, count);
}

struct allowance limits_take_auth_failure(struct service *service, const char *address)
{
    struct identity identity =
        per_minute(FOR_AUTH, service->settings->limits.auth_failures, address);
    return take(service, &identity, 1);
}

struct allowance limits_take_sign_ins(struct service *service, const char *address, int64_t count)
{
    struct identity identity =
        per_minute(FOR_SIGN_IN, service->settings->limits.auth_failures, address);
    return take(service, &identity, count);
}

struct allowance limits_take_unknown_codes(struct service *service, const char *address,
                                           int64_t count)
{
    struct identity identity =
        per_minute(FOR_UNKNOWN_CODES, service->settings->limits.unknown_codes, address);
    struct token_bucket bucket = bucket_of(service, &identity);
    return token_bucket_take_locally(service->commons->node->token_buckets, &bucket, count,
                                     clock_steady());
}

static struct allowance take_attempts(struct service *service, const char *address,
                                      const char *subject, int64_t cost)
{
    int64_t attempts = service->settings->limits.password_attempts;
    struct identity tiers[] = {per_minute(FOR_PASSWORD, attempts, address),
                               per_minute(FOR_PASSWORD, attempts * PASSWORD_CROWD, "")};
    struct allowance allowance = {.granted = true};
    for (size_t i = 0; i < COUNT_OF(tiers) && allowance.granted; i++) {
        memcpy(tiers[i].subject, subject, strnlen(subject, sizeof tiers[i].subject - 1));
        allowance = take(service, &tiers[i], cost);
    }
    return allowance;
}

struct allowance limits_take_password_attempt(struct service *service, const char *address,
                                              const char *subject)
{
    return take_attempts(service, address, subject, 1);
}

void limits_return_password_attempt(struct service *service, const char *address,
                                    const char *subject)
{
    take_attempts(service, address, subject, -1);
}
