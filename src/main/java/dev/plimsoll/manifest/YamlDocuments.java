package dev.plimsoll.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns one text's YAML documents into JSON trees. No class is ever built from a tag. */
final class YamlDocuments {
    private static final Logger LOG = Logger.getLogger(YamlDocuments.class);
    private static final Tag UNQUOTED = new Tag("!unquoted");
    private static final Set<Tag> RESOLVED = Set.of(UNQUOTED, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL);
    private static final long ALIAS_ALLOWANCE = 4 << 20;
    private static final int FREE_COPIES = 200_000;
    private static final int COPIES_PER_VALUE = 10;

    /** More than etcd stores for a whole object. The parser's time grows with the square of a line's length. */
    private static final int LONGEST_LINE = 2 << 20;

    private static final Pattern PARSERS_OWN_WORDS = Pattern.compile(
            "expected .*?(?=,? but (found|got))"
                    + "|could not find expected ':'|(mapping values|mapping keys|sequence entries) are not allowed here"
                    + "|found (unknown escape character|unexpected end of stream|unexpected document separator|undefined tag handle)");
    private static final CharMatcher LINE_END = CharMatcher.anyOf("\r\n");

    private final String text;
    private final String source;
    private final int maxNesting;
    private final int mostValues;
    private long valuesWritten;
    private long valuesBuilt;
    // Counted in values plus characters. Without aliases a text cannot give more than twice its length.
    private long budget;

    YamlDocuments(String text, String source, int maxNesting, int mostValues) {
        this.mostValues = mostValues;
        this.text = text;
        this.source = source;
        this.maxNesting = maxNesting;
        budget = 2L * text.length() + ALIAS_ALLOWANCE;
    }

    static String tooDeep(int maxNesting) {
        return "nested deeper than " + maxNesting + " levels (--max-manifest-nesting)";
    }

    static String tooMany(int mostValues) {
        return "more than " + mostValues + " keys and values";
    }

    /** Gives each document with its first line. */
    void read(ObjIntConsumer<JsonNode> action) {
        requireShortLines();
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setNestingDepthLimit(maxNesting);
        StreamReader reader = new StreamReader(text);
        ParserImpl counting = new ParserImpl(reader, options) {
            @Override
            public Event getEvent() {
                if (++valuesWritten > mostValues) {
                    throw error(reader.getLine() + 1, tooMany(mostValues));
                }
                return super.getEvent();
            }
        };
        Composer composer = new Composer(counting, new MarkUnquoted(), options);
        try {
            while (composer.checkNode()) {
                Node document = composer.getNode();
                action.accept(convert(document, 1), line(document));
            }
        } catch (MarkedYAMLException e) {
            // The full message quotes the line, and the problem a part of it, which may be a secret.
            String context = e.getContextMark() == null || e.getContext() == null
                    ? ""
                    : " (" + e.getContext() + " from line "
                            + (e.getContextMark().getLine() + 1) + ")";
            int line = e.getProblemMark().getLine() + 1;
            throw error(line, "not valid YAML: " + pastedBy(line).orElse(withoutText(e.getProblem()) + context));
        } catch (ReaderException e) {
            String before = text.substring(0, text.indexOf(e.getCodePoint()) + 1);
            throw error(
                    (int) before.lines().count(),
                    "the character U+%04X is not allowed in YAML; save the file as UTF-8 text"
                            .formatted(e.getCodePoint()));
        } catch (NumberFormatException e) {
            throw error(reader.getLine() + 1, "not valid YAML: an escape or a directive has a number out of range");
        } catch (YAMLException e) {
            String problem = String.valueOf(e.getMessage());
            throw error(
                    reader.getLine() + 1, problem.startsWith("Nesting Depth") ? tooDeep(maxNesting) : "not valid YAML");
        }
    }

    /** What copying from a web page leaves in that line or the one before, which the parser's words would not explain. */
    private Optional<String> pastedBy(int line) {
        List<String> near = text.lines().limit(line).skip(Math.max(0, line - 2)).toList();
        return near.stream().anyMatch(written -> written.startsWith("```"))
                ? Optional.of("remove the ``` around it")
                : Optional.of("a no-break space (U+00A0) follows a colon, here or one line up")
                        .filter(cause -> near.stream().anyMatch(written -> written.contains(":\u00A0")));
    }

    /** Only wording that is known to be the parser's own is passed on. */
    private static String withoutText(String problem) {
        if (problem.startsWith("found undefined alias")) {
            return "an alias has no anchor; quote a value that starts with *";
        }
        if (problem.startsWith("found character")) {
            return problem.contains("(TAB)")
                    ? "indent with spaces, not tabs"
                    : "a value cannot start with this character; quote it";
        }
        Matcher known = PARSERS_OWN_WORDS.matcher(problem);
        return known.lookingAt() ? known.group() : "unexpected text; quote a value that has special characters";
    }

    private void requireShortLines() {
        int line = 1;
        for (int start = 0; start < text.length(); line++) {
            int end = LINE_END.indexIn(text, start);
            if ((end < 0 ? text.length() : end) - start > LONGEST_LINE) {
                throw error(line, "the line is longer than 2 MiB");
            }
            start = end < 0 ? text.length() : end + (text.startsWith("\r\n", end) ? 2 : 1);
        }
    }

    private JsonNode convert(Node node, int depth) {
        // An empty object or list takes far more memory than its two characters.
        budget -= node instanceof ScalarNode scalar ? 1 + scalar.getValue().length() : 4;
        if (budget < 0 || ++valuesBuilt > Math.min(mostValues, FREE_COPIES + COPIES_PER_VALUE * valuesWritten)) {
            throw error(line(node), "aliases expand to far more than the file holds");
        }
        if (node instanceof ScalarNode scalar) {
            return scalar(scalar);
        }
        if (depth > maxNesting) {
            throw error(line(node), tooDeep(maxNesting));
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = Json.MAPPER.createArrayNode();
            sequence.getValue().forEach(item -> array.add(convert(item, depth + 1)));
            return array;
        }
        return mapping((MappingNode) node, depth);
    }

    private JsonNode scalar(ScalarNode node) {
        if (node.getTag().equals(Tag.BINARY)) {
            try {
                return TextNode.valueOf(new String(Base64.getMimeDecoder().decode(node.getValue()), UTF_8));
            } catch (IllegalArgumentException e) {
                throw error(line(node), "the !!binary value is not base64");
            }
        }
        JsonNode value = RESOLVED.contains(node.getTag())
                ? YamlScalars.resolve(node.getValue())
                : TextNode.valueOf(node.getValue());
        if (value.isMissingNode()) {
            throw error(line(node), "the value is not a number that Kubernetes can store; quote it");
        }
        return value;
    }

    private ObjectNode mapping(MappingNode node, int depth) {
        ObjectNode object = Json.object();
        Set<String> written = new HashSet<>();
        for (NodeTuple entry : node.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode keyNode)) {
                throw error(line(entry.getKeyNode()), "a key must be text; is this a template with {{ }} left in it?");
            }
            JsonNode value = convert(entry.getValueNode(), depth + 1);
            if (keyNode.getTag().equals(UNQUOTED) && keyNode.getValue().equals("<<")) {
                merge(object, value, keyNode);
                continue;
            }
            String key = convert(keyNode, depth).asText();
            JsonNode earlier = object.replace(key, value);
            if (!written.add(key) && !value.equals(earlier)) {
                // kubectl would drop the first object, and an apply would then prune it.
                if (depth == 1 && (key.equals("kind") || key.equals("metadata"))) {
                    throw error(line(keyNode), key + " is given twice; is a --- missing between two objects?");
                }
                LOG.warnf("%s:%d: this key is given twice; the last one counts", source, line(keyNode));
            }
        }
        return object;
    }

    /** As in kubectl, a merge overrides the keys above it, and in a list of maps the first wins. */
    private void merge(ObjectNode into, JsonNode merged, Node key) {
        for (JsonNode part :
                merged.isArray() ? Lists.reverse(merged.valueStream().toList()) : List.of(merged)) {
            if (!(part instanceof ObjectNode fields)) {
                throw error(line(key), "<< needs a map or a list of maps");
            }
            into.setAll(fields);
        }
    }

    private static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private BadInputException error(int line, String problem) {
        return new BadInputException(source + ":" + line + ": " + problem);
    }

    /** Leaves the meaning of unquoted text to {@link YamlScalars}. */
    private static final class MarkUnquoted extends Resolver {
        @Override
        public Tag resolve(NodeId kind, String value, boolean implicit) {
            return kind == NodeId.scalar && implicit ? UNQUOTED : super.resolve(kind, value, implicit);
        }
    }
}
