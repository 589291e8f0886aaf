/* What all the programs share: options, help, and setting up what a command needs. */
#ifndef CMD_PROGRAM_H
#define CMD_PROGRAM_H

#include "service/problem.h"
#include "service/service.h"

enum { COMMAND_OPTIONS_MAX = 8, EXIT_USAGE = 2 };

struct command_option {
    const char *name;
    const char *value; /* as the help writes it; NULL for a switch */
    const char *help;
};

/* Each includes those above it. */
enum command_needs {
    NEEDS_SETTINGS,
    NEEDS_SERVICE,   /* which has not connected to anything */
    NEEDS_DIRECTORY, /* from home or, failing that, from the state directory */
    NEEDS_CACHE,     /* Redis has been probed, and may be down */
    NEEDS_BLOCKLIST,
};

struct invocation {
    const struct command *command;
    struct text_list operands;
    struct text_list values[COMMAND_OPTIONS_MAX];
    struct settings *settings; /* a command that takes them over sets this to NULL */
    struct service *service;
    struct arena arena;
};

struct command {
    const char *words;    /* such as "user add"; "" if it is the program's only one */
    const char *operands; /* such as "NAME [FILE]"; their number is checked */
    const char *summary;
    enum command_needs needs;
    bool (*run)(struct invocation *invocation); /* logs its failure */
    struct command_option options[COMMAND_OPTIONS_MAX];
};

struct program {
    const char *name, *summary;
    /* Ends with NULL. Each table in it ends with a zeroed command. */
    const struct command *const *commands;
};

/* Returns the exit status. */
int program_run(const struct program *program, int argc, char **argv);

/* The last value given for one of the command's options; "" for a switch; NULL if it is absent. */
const char *invocation_option(const struct invocation *invocation, const char *name);
struct text_list invocation_options(const struct invocation *invocation, const char *name);

/* These log, and return false for a command to end with. */
bool command_refused(const struct refusal *refusal);
bool command_unavailable(void);

#endif
