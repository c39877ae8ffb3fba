package dev.plimsoll.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Writes YAML that kubectl and {@link Manifests} read back as the same tree. */
public final class YamlText {
    private YamlText() {}

    public static String of(JsonNode tree) {
        DumperOptions options = new DumperOptions();
        options.setSplitLines(false);
        StringWriter text = new StringWriter();
        new Yaml(options).serialize(node(tree), text);
        return text.toString();
    }

    /**
     * The first document of a text that need not be a manifest, or a missing node. Throws {@link BadInputException}.
     */
    public static JsonNode parse(String text, String source) {
        List<JsonNode> documents = new ArrayList<>();
        new YamlDocuments(text, source, Manifests.DEFAULT_MAX_NESTING, Integer.MAX_VALUE)
                .read((document, line) -> documents.add(document));
        return documents.isEmpty() ? Json.MAPPER.missingNode() : documents.get(0);
    }

    private static Node node(JsonNode value) {
        if (value.isObject()) {
            List<NodeTuple> fields = value.propertyStream()
                    .map(field -> new NodeTuple(text(field.getKey()), node(field.getValue())))
                    .toList();
            return new MappingNode(Tag.MAP, fields, FlowStyle.BLOCK);
        }
        if (value.isArray()) {
            return new SequenceNode(
                    Tag.SEQ, value.valueStream().map(YamlText::node).toList(), FlowStyle.BLOCK);
        }
        Tag tag =
                switch (value.getNodeType()) {
                    case BOOLEAN -> Tag.BOOL;
                    case NULL -> Tag.NULL;
                    case NUMBER -> value.isIntegralNumber() ? Tag.INT : Tag.FLOAT;
                    default -> Tag.STR;
                };
        return tag.equals(Tag.STR)
                ? text(value.asText())
                : new ScalarNode(tag, value.asText(), null, null, ScalarStyle.PLAIN);
    }

    private static Node text(String text) {
        ScalarStyle style = text.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN;
        // YAML 1.1 reads U+0085 as a line break unless it is escaped.
        boolean safe = YamlScalars.resolve(text).isTextual() && text.indexOf('\u0085') < 0;
        return new ScalarNode(Tag.STR, text, null, null, safe ? style : ScalarStyle.DOUBLE_QUOTED);
    }
}
