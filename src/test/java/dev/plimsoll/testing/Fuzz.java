package dev.plimsoll.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.BadInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Feeds a parser damaged copies of good input. Each must be read or refused with a {@link BadInputException}, and some
 * must be read, or the damage would never get past the first check. {@code -Dplimsoll.fuzz.cases} and {@code
 * -Dplimsoll.fuzz.seed} make a longer or another run.
 */
public final class Fuzz {
    private static final int CASES = Integer.getInteger("plimsoll.fuzz.cases", 2000);
    private static final long SEED = Long.getLong("plimsoll.fuzz.seed", 1);
    private static final List<String> AWKWARD_TEXT = Splitter.on('|')
            .splitToList(
                    "{|}|[|]|\"|,|:|\\|\\u|\\ud800| |\t|\n|\r|\0|\uFEFF|\u0085|é|😀|-|.|0|e9|1e999|99999999999999999999|null|NaN");
    private static final JsonNode AWKWARD_VALUES = YamlText.parse("""
            [null, true, 0, -1, 1.5, 1e30, 9223372036854775807, "", " ", "x", "-1", "1e999", "NaN", "%s", "\\0",
             [], [null], [[]], [{}], ["x"], {}, {x: null}, {"": {}}]""", "values");

    /** Asserts what must hold of input that was read. */
    public interface Check<T> {
        void accept(T input) throws IOException;
    }

    private Fuzz() {}

    /** {@code words} are the format's own, which random bytes would never spell. */
    public static void bytes(List<String> samples, List<String> words, Check<byte[]> check) {
        List<String> insertions = new ArrayList<>(AWKWARD_TEXT);
        insertions.addAll(words);
        run(
                random -> {
                    byte[] input = pick(random, samples).getBytes(UTF_8);
                    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                        input = damaged(input, random, insertions);
                    }
                    return input;
                },
                input -> new String(input, UTF_8),
                check);
    }

    public static void text(List<String> samples, List<String> words, Check<String> check) {
        bytes(samples, words, input -> check.accept(new String(input, UTF_8)));
    }

    /** Replaces and removes values, so that the input stays well-formed and reaches the code behind the parser. */
    public static void trees(List<ObjectNode> samples, Check<ObjectNode> check) {
        run(
                random -> {
                    ObjectNode input = pick(random, samples).deepCopy();
                    for (int edits = 1 + random.nextInt(2); edits > 0 && !input.isEmpty(); edits--) {
                        List<Consumer<JsonNode>> places = new ArrayList<>();
                        collectPlaces(input, places);
                        pick(random, places)
                                .accept(AWKWARD_VALUES
                                        .path(random.nextInt(AWKWARD_VALUES.size() + 3))
                                        .deepCopy());
                    }
                    return input;
                },
                ObjectNode::toString,
                check);
    }

    /** Cuts input as a network might. */
    public static List<byte[]> chunks(byte[] input) {
        Random random = new Random(Arrays.hashCode(input));
        List<byte[]> chunks = new ArrayList<>();
        for (int from = 0; from < input.length; ) {
            int to = Math.min(input.length, from + 1 + random.nextInt(12));
            chunks.add(Arrays.copyOfRange(input, from, to));
            from = to;
        }
        return chunks;
    }

    private static <T> void run(Function<Random, T> generate, Function<T, String> show, Check<T> check) {
        Random random = new Random(SEED);
        int read = 0;
        for (int i = 0; i < CASES; i++) {
            T input = generate.apply(random);
            try {
                check.accept(input);
                read++;
            } catch (BadInputException refusal) {
                assertThat(refusal.getMessage()).as(show.apply(input)).isNotBlank();
            } catch (IOException | RuntimeException | AssertionError | StackOverflowError fault) {
                throw new AssertionError(
                        fault + " in case " + i + " of seed " + SEED + ":\n" + show.apply(input), fault);
            }
        }
        assertThat(read).as("inputs that were read").isGreaterThan(CASES / 100);
    }

    private static byte[] damaged(byte[] input, Random random, List<String> insertions) {
        int from = random.nextInt(input.length + 1);
        int to = Math.min(input.length, from + (random.nextBoolean() ? 0 : 1 + random.nextInt(8)));
        int other = random.nextInt(input.length + 1);
        byte[] middle =
                switch (random.nextInt(6)) {
                    case 0 -> new byte[0];
                    case 1 -> new byte[] {(byte) random.nextInt(256)};
                    case 2 -> Arrays.copyOfRange(input, other, Math.min(input.length, other + random.nextInt(40)));
                    default -> pick(random, insertions).getBytes(UTF_8);
                };
        int end = random.nextInt(20) == 0 ? to : input.length;
        return Bytes.concat(Arrays.copyOf(input, from), middle, Arrays.copyOfRange(input, to, end));
    }

    /** A missing node removes the value. */
    private static void collectPlaces(JsonNode parent, List<Consumer<JsonNode>> places) {
        if (parent instanceof ObjectNode object) {
            object.forEachEntry((key, child) -> places.add(value -> {
                if (value.isMissingNode()) {
                    object.remove(key);
                } else {
                    object.set(key, value);
                }
            }));
        } else if (parent instanceof ArrayNode array && !array.isEmpty()) {
            places.add(value -> {
                if (value.isMissingNode()) {
                    array.remove(0);
                } else {
                    array.set(0, value);
                }
            });
        }
        parent.forEach(child -> collectPlaces(child, places));
    }

    private static <T> T pick(Random random, List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
