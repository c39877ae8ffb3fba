package dev.plimsoll.placement.extender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.plimsoll.placement.Verdicts;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the two replies straight into one array, as whole nodes are echoed byte for byte and a list of names is mostly punctuation. */
public final class ExtenderReply {
    private byte[] bytes;
    private int length;

    private ExtenderReply(int capacity) {
        bytes = new byte[capacity];
    }

    /** Answers in the form that was asked in. A rejection is unresolvable: evicting pods would not change a reading in time. */
    public static ByteBuffer filter(ExtenderRequest request, @Nullable String[] rejections) {
        List<String> nodes = request.nodes();
        ExtenderReply out = new ExtenderReply(
                request.body().length + (request.wholeNodes() ? 64 * nodes.size() : request.body().length) + 256);
        if (request.wholeNodes()) {
            out.ascii("{\"Nodes\":{\"metadata\":{},\"items\":[");
            for (int i = 0; i < rejections.length; i++) {
                if (rejections[i] == null) {
                    out.raw(
                                    request.body(),
                                    request.span(i).from(),
                                    request.span(i).length())
                            .put(',');
                }
            }
            out.close("]},");
        } else {
            out.ascii("{\"Nodes\":null,");
        }
        out.ascii("\"NodeNames\":[");
        for (int i = 0; i < rejections.length; i++) {
            if (rejections[i] == null) {
                out.string(nodes.get(i)).put(',');
            }
        }
        out.close("],\"FailedNodes\":{},\"FailedAndUnresolvableNodes\":{");
        Map<String, byte[]> quoted = new HashMap<>();
        for (int i = 0; i < rejections.length; i++) {
            String reason = rejections[i];
            if (reason != null) {
                out.string(nodes.get(i))
                        .raw(quoted.computeIfAbsent(
                                reason, text -> (":" + TextNode.valueOf(text) + ",").getBytes(UTF_8)));
            }
        }
        return out.close("},\"Error\":\"\"}").done();
    }

    /** Best first; nodes with no score are left out. */
    public static ByteBuffer prioritize(ExtenderRequest request, int[] scores) {
        List<String> nodes = request.nodes();
        ExtenderReply out = new ExtenderReply(64 * nodes.size() + 16).put('[');
        byte[] head = "{\"Host\":".getBytes(UTF_8);
        for (int score = Verdicts.BEST_SCORE; score >= 0; score--) {
            byte[] tail = (",\"Score\":" + score + "},").getBytes(UTF_8);
            for (int i = 0; i < scores.length; i++) {
                if (scores[i] == score) {
                    out.raw(head).string(nodes.get(i)).raw(tail);
                }
            }
        }
        return out.close("]").done();
    }

    private ExtenderReply string(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        for (byte b : utf8) {
            if (b < ' ' || b == '"' || b == '\\') {
                return put('"').raw(JsonStringEncoder.getInstance().quoteAsUTF8(text))
                        .put('"');
            }
        }
        return put('"').raw(utf8).put('"');
    }

    /** Ends a list, in place of its last comma. */
    private ExtenderReply close(String text) {
        if (bytes[length - 1] == ',') {
            length--;
        }
        return ascii(text);
    }

    private ExtenderReply ascii(String text) {
        return raw(text.getBytes(UTF_8));
    }

    private ExtenderReply raw(byte[] source) {
        return raw(source, 0, source.length);
    }

    private ExtenderReply raw(byte[] source, int from, int count) {
        reserve(count);
        System.arraycopy(source, from, bytes, length, count);
        length += count;
        return this;
    }

    private ExtenderReply put(char c) {
        reserve(1);
        bytes[length++] = (byte) c;
        return this;
    }

    private void reserve(int count) {
        if (count > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, length + count + length / 2);
        }
    }

    private ByteBuffer done() {
        return ByteBuffer.wrap(bytes, 0, length);
    }
}
