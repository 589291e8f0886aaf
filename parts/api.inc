#ifdef PART_HTTP_INCLUDES
#endif
#ifdef PART_ROUTES
#endif
#ifdef PART_COMMAND_DECLARATIONS
#endif
#ifdef PART_COMMANDS
#endif
