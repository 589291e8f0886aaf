#include "service/users.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "service/keys.h"

enum { PASSWORD_MIN = 8, LIMIT_MAX = 1000000 };

bool users_set_name(struct user *user, const char *name, struct refusal *refusal)
{
    bool good = isalnum((unsigned char)*name) && strlen(name) <= USER_NAME_MAX;
    for (const char *at = name; *at; at++)
        good &= isalnum((unsigned char)*at) || strchr("._-", *at);
    if (!good)
        return refuse_member(refusal, "name",
                             "must be 1 to 64 letters, digits, dots, - or _, and start with a "
                             "letter or digit");
    snprintf(user->name, sizeof user->name, "%s", name);
    return true;
}

bool users_set_email(struct user *user, const char *email, struct refusal *refusal)
{
    const char *at_sign = strchr(email, '@');
    if (!text_is_line(email, EMAIL_MAX) || !at_sign || at_sign == email || !at_sign[1] ||
        strpbrk(at_sign + 1, "@,") || strpbrk(email, " <>"))
        return refuse_member(refusal, "email", "must be an address such as ada@example.com");
    snprintf(user->email, sizeof user->email, "%s", email);
    text_lower(user->email);
    return true;
}

bool users_set_password(struct user *user, const char *password, struct refusal *refusal)
{
    if (strlen(password) < PASSWORD_MIN || strlen(password) > PASSWORD_MAX)
        return refuse_member(refusal, "password", "must be 8 to 256 bytes long");
    struct arena arena = {0};
    snprintf(user->password_hash, sizeof user->password_hash, "%s",
             password_hash(password, &arena));
    arena_free(&arena);
    return true;
}

bool users_set_rate(struct user *user, const char *rate, struct refusal *refusal)
{
    char *end;
    double number = strtod(rate, &end);
    if (strcmp(rate, "unlimited") == 0)
        user->rate = RATE_UNLIMITED;
    else if (strcmp(rate, "default") == 0)
        user->rate = RATE_DEFAULT;
    else if (!*end && number >= 1.0 / LIMIT_MAX && number <= LIMIT_MAX)
        user->rate = number;
    else
        return refuse_member(refusal, "rate",
                             "must be a number above 0 and up to 1000000, unlimited or default");
    return true;
}

bool users_set_burst(struct user *user, const char *burst, struct refusal *refusal)
{
    int64_t number = 0;
    if (strcmp(burst, "default") != 0 && !text_parse_number(burst, 1, LIMIT_MAX, &number))
        return refuse_member(refusal, "burst",
                             "must be a whole number from 1 to 1000000, or default");
    user->burst = (int)number;
    return true;
}

bool users_find(struct service *service, const char *name, struct user *user,
                struct refusal *refusal)
{
    enum lookup result = user_store_find_by_name(service->store->home, name, user);
    if (result == LOOKUP_ABSENT)
        return refuse(refusal, PROBLEM_NOT_FOUND, "there is no user %.64s", name);
    return result == LOOKUP_FOUND || refuse_unavailable(refusal);
}

static bool refuse_taken(struct refusal *refusal, const char *member, const char *value)
{
    refuse(refusal, PROBLEM_CONFLICT, "a user with the %s %.200s already exists", member, value);
    refusal->member = member;
    return false;
}

bool users_add(struct service *service, struct user *user, struct refusal *refusal)
{
    struct db *home = service->store->home;
    user->created_at = clock_now();
    enum db_status status = user_store_add(home, user);
    if (status != DB_DUPLICATE)
        return status == DB_OK || refuse_unavailable(refusal);
    return user_store_find_by_name(home, user->name, &(struct user){0}) == LOOKUP_FOUND
               ? refuse_taken(refusal, "name", user->name)
               : refuse_taken(refusal, "email", user->email);
}

bool users_update(struct service *service, const struct user *before, const struct user *after,
                  int64_t kept_key, struct refusal *refusal)
{
    enum db_status status = user_store_update(service->store->home, before, after);
    if (status == DB_DUPLICATE)
        return refuse_taken(refusal, "email", after->email);

    struct arena arena = {0};
    struct api_key *keys;
    size_t count = 0;
    bool done =
        status == DB_OK && key_store_list(service->store->home, before->id, &arena, &keys, &count);
    bool new_password = strcmp(before->password_hash, after->password_hash) != 0;
    for (size_t i = 0; i < count; i++) {
        keys_forget(service, &keys[i]);
        if (new_password && key_is_session(&keys[i]) && keys[i].id != kept_key)
            done &= keys_revoke(service, &keys[i]);
    }
    arena_free(&arena);
    return done || refuse_unavailable(refusal);
}
