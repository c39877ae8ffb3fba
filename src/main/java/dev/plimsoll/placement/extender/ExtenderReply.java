package dev.plimsoll.placement.extender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.plimsoll.placement.Verdicts;
import dev.plimsoll.placement.extender.ExtenderRequest.Span;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the two replies straight into one array, as nearly all of a reply is copied from the request byte for byte. */
public final class ExtenderReply {
    private final byte[] source;
    private byte[] bytes;
    private int length;

    private ExtenderReply(ExtenderRequest request, int capacity) {
        source = request.body();
        bytes = new byte[capacity];
    }

    /** Answers in the form that was asked in. A rejection is unresolvable: evicting pods would not change a reading in time. */
    public static ByteBuffer filter(ExtenderRequest request, @Nullable String[] rejections) {
        List<Span> names = request.quotedNames();
        ExtenderReply out = new ExtenderReply(
                request, request.body().length + (request.wholeNodes() ? 64 : 8) * names.size() + 256);
        if (request.wholeNodes()) {
            out.ascii("{\"Nodes\":{\"metadata\":{},\"items\":[");
            for (int i = 0; i < rejections.length; i++) {
                if (rejections[i] == null) {
                    out.copy(request.wholeSpans().get(i)).put(',');
                }
            }
            out.close("]},");
        } else {
            out.ascii("{\"Nodes\":null,");
        }
        out.ascii("\"NodeNames\":[");
        for (int i = 0; i < rejections.length; i++) {
            if (rejections[i] == null) {
                out.copy(names.get(i)).put(',');
            }
        }
        out.close("],\"FailedNodes\":{},\"FailedAndUnresolvableNodes\":{");
        Map<String, byte[]> quoted = new HashMap<>();
        for (int i = 0; i < rejections.length; i++) {
            String reason = rejections[i];
            if (reason != null) {
                out.copy(names.get(i))
                        .raw(quoted.computeIfAbsent(
                                reason, text -> (":" + TextNode.valueOf(text) + ",").getBytes(UTF_8)));
            }
        }
        return out.close("},\"Error\":\"\"}").done();
    }

    /** Best first; nodes with no score are left out. */
    public static ByteBuffer prioritize(ExtenderRequest request, int[] scores) {
        List<Span> names = request.quotedNames();
        int capacity = 16;
        for (Span name : names) {
            capacity += name.length() + "{'Host':,'Score':10},".length();
        }
        ExtenderReply out = new ExtenderReply(request, capacity).put('[');
        byte[] head = "{\"Host\":".getBytes(UTF_8);
        for (int score = Verdicts.BEST_SCORE; score >= 0; score--) {
            byte[] tail = (",\"Score\":" + score + "},").getBytes(UTF_8);
            for (int i = 0; i < scores.length; i++) {
                if (scores[i] == score) {
                    out.raw(head).copy(names.get(i)).raw(tail);
                }
            }
        }
        return out.close("]").done();
    }

    private ExtenderReply copy(Span span) {
        return raw(source, span.from(), span.length());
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

    private ExtenderReply raw(byte[] text) {
        return raw(text, 0, text.length);
    }

    private ExtenderReply raw(byte[] text, int from, int count) {
        reserve(count);
        System.arraycopy(text, from, bytes, length, count);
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
