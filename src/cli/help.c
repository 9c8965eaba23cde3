/* Help, completion and the man page, all from the tables of commands and options. */
#include "cli/cli.h"

#include <string.h>

void print_help(FILE *out, const Command *command) {
  if (!command) {
    (void)fputs("Usage: kii COMMAND [FILE...] [-e STATEMENT]... [OPTION]...\n"
                "Lists, counts or samples every solution that nothing beats.\n\nCommands:\n",
                out);
    for (size_t c = 0; c < COMMAND_COUNT; c++)
      (void)fprintf(out, "  %-10s %s\n", commands[c].name, commands[c].summary);
    (void)fputs("\nExample:\n  kii solve -e 'space strings \"ab\" matching /.{4}/' -e 'forbid /.*aa.*/'\n\n"
                "`kii COMMAND --help` shows the options. The exit status is 0 when done, 1 for no solutions or false,\n"
                "2 for bad input or a failed write, and 3 when a limit stopped the work.\n",
                out);
    return;
  }
  (void)fprintf(out, "Usage: kii %s %s%s[OPTION]...\n%c%s.\n\nOptions:\n", command->name, command->operands,
                *command->operands ? " " : "", command->summary[0] & ~32, command->summary + 1);
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    if (!(option_table[id].commands & IN(command - commands))) continue;
    int width = fprintf(out, "  %s %s%s", option_table[id].name, option_table[id].value ? option_table[id].value : "",
                        id == O_DISTANCE ? " D" : "");
    (void)fprintf(out, "%*s%s\n", width < 34 ? 36 - width : 2, "", option_table[id].help);
  }
}

void print_completion(void) {
  printf("# Bash completion for kii, written by `kii --completion`.\n_kii() {\n  local words=\n  case $3 in\n    "
         "query) words='empty unique member subset' ;;\n");
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    if (!option_table[id].value || !strchr(option_table[id].value, '|')) continue;
    printf("    %s) words='", option_table[id].name);
    for (const char *c = option_table[id].value; *c; c++) putchar(*c == '|' ? ' ' : *c);
    printf("' ;;\n");
  }
  printf("  esac\n  if ((COMP_CWORD == 1)); then words='");
  for (size_t c = 0; c < COMMAND_COUNT; c++) printf("%s ", commands[c].name);
  printf("--help --version'; fi\n  [[ $2 == -* ]] && case ${COMP_WORDS[1]} in\n");
  for (size_t c = 0; c < COMMAND_COUNT; c++) {
    printf("    %s) words='", commands[c].name);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
      if (option_table[id].commands & IN(c)) printf("%s ", option_table[id].name);
    printf("' ;;\n");
  }
  printf("  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\ncomplete -o default -F _kii kii\n");
}

static void put_roff(const char *text) {
  for (; *text; text++) printf(*text == '-' ? "\\%c" : "%c", *text);
}

void print_manual(void) {
  printf(".TH KII 1 \"\" \"KII %s\" \"User Commands\"\n.SH NAME\nkii \\- list, count or sample every solution that "
         "nothing beats\n.SH COMMANDS\n",
         kii_version());
  for (const Command *command = commands; command < commands + COMMAND_COUNT; command++) {
    printf(".TP\n\\fBkii %s\\fR ", command->name);
    put_roff(command->operands);
    printf("\n%s\n", command->summary);
  }
  printf(".SH OPTIONS\n");
  for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++) {
    printf(".TP\n\\fB");
    put_roff(option->name);
    printf("\\fR %s%s\n%s\n.br\nFor:", option->value ? option->value : "",
           option == option_table + O_DISTANCE ? " D" : "", option->help);
    for (size_t c = 0; c < COMMAND_COUNT; c++)
      if (option->commands & IN(c)) printf(" %s", commands[c].name);
    printf("\n");
  }
  printf(".SH EXIT STATUS\n0 when done, 1 for no solutions or false, 2 for bad input or a failed write, and 3 when a "
         "limit stopped the work.\n"
         ".SH SEE ALSO\n.BR libkii (3),\nand the manual in the package's documentation, which begins with\n.IR "
         "README.md .\n");
}
