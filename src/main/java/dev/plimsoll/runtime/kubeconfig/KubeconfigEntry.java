package dev.plimsoll.runtime.kubeconfig;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.text.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * One cluster, user or context of a kubeconfig, or a part of one. Errors name the field and never quote its value.
 *
 * @param where such as {@code user "admin": exec.}
 * @param folder of the file that defined it, where its relative paths start
 */
record KubeconfigEntry(String where, JsonNode fields, Path folder) {
    boolean has(String field) {
        JsonNode value = fields.path(field);
        return value.isContainerNode() ? !value.isEmpty() : !value.asText("").isEmpty();
    }

    /** Empty if it is absent. */
    String text(String field) {
        return text(field, fields.path(field));
    }

    private String text(String field, JsonNode value) {
        require(value.isTextual() || absent(value), field, "must be text; put it in quotes");
        return value.asText("");
    }

    boolean flag(String field) {
        JsonNode value = fields.path(field);
        require(value.isBoolean() || absent(value), field, "must be true or false");
        return value.asBoolean();
    }

    List<String> texts(String field) {
        return items(field).stream().map(item -> text(field, item.fields)).toList();
    }

    List<KubeconfigEntry> items(String field) {
        JsonNode list = fields.path(field);
        require(list.isArray() || absent(list), field, "must be a list");
        return list.valueStream()
                .map(item -> new KubeconfigEntry(where + field + "[].", item, folder))
                .toList();
    }

    KubeconfigEntry part(String field) {
        JsonNode value = fields.path(field);
        require(value.isObject() || absent(value), field, "must be an object");
        return new KubeconfigEntry(where + field + ".", value, folder);
    }

    /** The contents of the file that the field names. */
    byte[] file(String field) {
        Path file = folder.resolve(text(field));
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw problem(field, "cannot read " + file);
        }
    }

    /** What is given either as the file {@code field} or inline as {@code field-data}. */
    Optional<byte[]> fileOrData(String field) {
        String inline = field + "-data";
        require(!has(field) || !has(inline), field, "cannot be given beside " + inline);
        if (!has(inline)) {
            return has(field) ? Optional.of(file(field)) : Optional.empty();
        }
        try {
            return Optional.of(Base64.getDecoder().decode(text(inline).replaceAll("[\r\n]", "")));
        } catch (IllegalArgumentException e) {
            throw problem(inline, "is not base64");
        }
    }

    void require(boolean condition, String field, String otherwise) {
        if (!condition) {
            throw problem(field, otherwise);
        }
    }

    BadInputException problem(String field, String what) {
        return new BadInputException(name(field) + ": " + what);
    }

    String name(String field) {
        return where + field;
    }

    private static boolean absent(JsonNode value) {
        return value.isMissingNode() || value.isNull();
    }
}
