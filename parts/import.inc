#ifdef PART_HTTP_INCLUDES
#endif
#ifdef PART_ROUTES
#endif
#ifdef PART_COMMAND_DECLARATIONS
extern const struct command transfer_commands[];
#endif
#ifdef PART_COMMANDS
transfer_commands,
#endif
