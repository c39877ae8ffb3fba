package dev.plimsoll.cli.apply;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.FieldChange;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.cli.ExitCodes;
import dev.plimsoll.cli.OutputOptions;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Names;
import java.util.List;
import java.util.Optional;

/** Prints a plan, or the progress of one, in the form that {@code -o} asks for. */
public final class ChangeReport {
    private final OutputOptions output;
    private final ChangeText text = ChangeText.forStdout();

    public ChangeReport(OutputOptions output) {
        this.output = output;
    }

    /** Writes nothing to the cluster. The exit code is a failure if the plan could not be applied. */
    public int preview(Ensurer plan, List<String> effects) {
        ObjectNode tree = tree(plan.changes());
        effects.forEach(tree.putArray("effects")::add);
        output.print(
                tree,
                () -> text.plan(plan.changes())
                        + effects.stream()
                                .map(effect -> "Effect: " + effect + "\n")
                                .collect(joining()));
        if (!plan.blocked().isEmpty()) {
            throw new PlanException("the plan cannot be applied, because of "
                    + Names.few(plan.blocked().stream()
                            .map(change -> change.target() + " (" + change.note() + ")")
                            .toList()));
        }
        return ExitCodes.DONE;
    }

    /** For {@link Client#progress}. */
    public void progress(Change change) {
        if (output.structured()) {
            System.err.print(new ChangeText(false).line(change));
        } else {
            OutputOptions.text(text.line(change));
        }
    }

    public int done(Ensurer plan) {
        output.print(tree(plan.changes()), () -> "Done: " + ChangeText.summary(plan.changes()) + ".\n");
        return ExitCodes.DONE;
    }

    private static ObjectNode tree(List<Change> changes) {
        ObjectNode tree = Json.object();
        ArrayNode items = tree.putArray("changes");
        for (Change change : changes) {
            ObjectRef target = change.target();
            ObjectNode entry = items.addObject()
                    .put("action", change.action().toString())
                    .put("verified", change.verified())
                    .put("apiVersion", target.type().apiVersion())
                    .put("kind", target.type().kind())
                    .put("namespace", target.namespace())
                    .put("name", target.name())
                    .put("note", change.note());
            change.warnings().forEach(entry.putArray("warnings")::add);
            ArrayNode fields = entry.putArray("fields");
            for (FieldChange field : change.fields()) {
                ObjectNode item = fields.addObject().put("path", field.path());
                Optional.ofNullable(field.before()).ifPresent(value -> item.set("before", value));
                Optional.ofNullable(field.after()).ifPresent(value -> item.set("after", value));
            }
        }
        return tree;
    }
}
