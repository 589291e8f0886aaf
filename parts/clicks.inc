#ifdef PART_HTTP_INCLUDES
#include "http/handle_stats.h"
#endif
#ifdef PART_ROUTES
    {"stats", READ, "/stats/{code}", FOR_USERS, LANE_API, .handle = handle_stats},
#endif
#ifdef PART_COMMAND_DECLARATIONS
extern const struct command clicks_commands[];
#endif
#ifdef PART_COMMANDS
        clicks_commands,
#endif
