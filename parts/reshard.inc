#ifdef PART_COMMAND_DECLARATIONS
extern const struct command shard_commands[];
extern const struct command restore_commands[];
#endif
#ifdef PART_COMMANDS
shard_commands, restore_commands,
#endif
