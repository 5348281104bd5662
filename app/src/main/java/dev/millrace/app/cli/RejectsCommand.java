package dev.millrace.app.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "rejects",
        description = "See, export and replay the rows that could not be delivered.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ListRejects.class, ExportRejects.class, ReplayRejects.class, DiscardRejects.class})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RejectsCommand {
    @ParentCommand
    Millrace millrace;
}
