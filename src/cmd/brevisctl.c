#include "cmd/brevisctl.h"

int main(int argc, char **argv)
{
    static const struct command *const commands[] = {
        migrate_commands,
        user_commands,
        key_commands,
        domain_commands,
        link_commands,
#define PART_COMMANDS
#include "../parts/all.inc"
        NULL,
    };
    return program_run(&(struct program){"brevisctl", "Manages a Brevis installation.", commands},
                       argc, argv);
}
