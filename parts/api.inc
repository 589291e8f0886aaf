#ifdef PART_HTTP_INCLUDES
#include "http/handle_account.h"
#include "http/handle_browse.h"
#include "http/handle_bulk.h"
#include "http/handle_manage.h"
#include "http/handle_openapi.h"
#include "http/handle_users.h"
#include "http/handle_yourls.h"
#endif
#ifdef PART_ROUTES
    {"list_links", READ, "/api/links", FOR_USERS, LANE_SLOW, .handle = handle_list_links},
    {"bulk", METHOD_POST, "/api/links", FOR_USERS, LANE_SLOW, .handle = handle_bulk, .body_max = BODY_LARGE},
    {"get_link", READ, "/api/links/{code}", FOR_USERS, LANE_API, .handle = handle_get_link},
    {"patch_link", METHOD_PATCH, "/api/links/{code}", FOR_USERS, LANE_API, .handle = handle_patch_link, .body_max = BODY_SMALL, .changes = true},
    {"qr", READ, "/api/links/{code}/qr", FOR_USERS, LANE_API, .handle = handle_qr},
    {"block", METHOD_PUT | METHOD_DELETE, "/api/links/{code}/block", FOR_ADMINS, LANE_API, .handle = handle_block, .body_max = BODY_SMALL},
    {"sign_in", METHOD_POST, "/api/session", FOR_ANYONE, LANE_PASSWORD, .handle = handle_sign_in, .body_max = BODY_SMALL},
    {"sign_out", METHOD_DELETE, "/api/session", FOR_USERS, LANE_API, .handle = handle_sign_out},
    {"me", READ, "/api/me", FOR_USERS, LANE_API, .handle = handle_me},
    {"change_password", METHOD_PUT, "/api/me/password", FOR_USERS, LANE_PASSWORD, .handle = handle_change_password, .body_max = BODY_SMALL},
    {"list_keys", READ, "/api/me/keys", FOR_USERS, LANE_API, .handle = handle_list_keys},
    {"create_key", METHOD_POST, "/api/me/keys", FOR_USERS, LANE_API, .handle = handle_create_key, .body_max = BODY_SMALL},
    {"revoke_key", METHOD_DELETE, "/api/me/keys/{id}", FOR_USERS, LANE_API, .handle = handle_revoke_key},
    {"totals", READ, "/api/me/totals", FOR_USERS, LANE_SLOW, .handle = handle_totals},
    {"list_tags", READ, "/api/me/tags", FOR_USERS, LANE_SLOW, .handle = handle_list_tags},
    {"list_users", READ, "/api/users", FOR_ADMINS, LANE_API, .handle = handle_list_users},
    {"add_user", METHOD_POST, "/api/users", FOR_ADMINS, LANE_PASSWORD, .handle = handle_add_user, .body_max = BODY_SMALL},
    {"patch_user", METHOD_PATCH, "/api/users/{name}", FOR_ADMINS, LANE_PASSWORD, .handle = handle_patch_user, .body_max = BODY_SMALL},
    {"openapi", READ, "/api/openapi.json", FOR_ANYONE, LANE_API, .handle = handle_openapi},
    {"yourls", READ | METHOD_POST, "/yourls-api.php", FOR_ANYONE, LANE_API, .handle = handle_yourls, .body_max = BODY_SMALL},
#endif
