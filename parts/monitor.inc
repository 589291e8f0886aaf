#ifdef PART_HTTP_INCLUDES
#include "http/handle_metrics.h"
#endif
#ifdef PART_ROUTES
    {"metrics", READ, "/api/metrics", FOR_ADMINS, LANE_API, .handle = handle_metrics},
#endif
#ifdef PART_COMMAND_DECLARATIONS
extern const struct command doctor_commands[];
#endif
#ifdef PART_COMMANDS
        doctor_commands,
#endif
