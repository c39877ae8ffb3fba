package dev.plimsoll.script.lua.library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.Numbers;
import dev.plimsoll.script.lua.vm.TextBuffer;
import dev.plimsoll.script.lua.vm.Utf8;
import dev.plimsoll.script.lua.vm.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code string.format}. gopher-lua hands it to Go's {@code Sprintf}, which never fails but notes faults in the text. */
final class Printf {
    private static final Pattern DIRECTIVE = Pattern.compile("(?s)%([-+# 0]*+)(\\d{1,6})?+(?:\\.(\\d{0,3}+))?+(.)?");

    private final String flags;
    private final int width;
    /** Negative when none is given. */
    private final int precision;

    private final char verb;

    private Printf(Matcher directive) {
        flags = directive.group(1);
        width = directive.group(2) == null ? 0 : Integer.parseInt(directive.group(2));
        precision = directive.group(3) == null ? -1 : Integer.parseInt("0" + directive.group(3));
        verb = directive.group(4).charAt(0);
    }

    static String format(Arguments a) {
        String format = a.string(1);
        TextBuffer result = new TextBuffer(a.budget);
        Matcher directive = DIRECTIVE.matcher(format);
        int copied = 0;
        int next = 2;
        while (directive.find()) {
            result.add(format, copied, directive.start());
            copied = directive.end();
            String verb = directive.group(4);
            if (verb == null) {
                result.add("%!(NOVERB)");
            } else if (verb.equals("%")) {
                result.add("%");
            } else if (next > a.count()) {
                result.add("%!" + verb + "(MISSING)");
            } else {
                result.add(new Printf(directive).value(a.get(next++), a.budget));
            }
        }
        return result.add(format, copied, format.length()).text();
    }

    private String value(@Nullable Object value, CallBudget budget) {
        if (value instanceof Double number && "sq".indexOf(verb) < 0) {
            return number(number);
        }
        String text = Values.text(value);
        if ("qxX".indexOf(verb) >= 0) {
            budget.reserve(8L * text.length());
        }
        return switch (verb) {
            case 's', 'v' -> padded("", cut(text));
            case 'q' -> padded("", quoted(cut(text)));
            case 'x', 'X' -> padded("", cased(hex(text)));
            default -> mismatch(value, text);
        };
    }

    private String hex(String bytes) {
        return HexFormat.ofDelimiter(flags.contains(" ") ? " " : "")
                .formatHex(
                        bytes.getBytes(ISO_8859_1),
                        0,
                        precision < 0 ? bytes.length() : Math.min(precision, bytes.length()));
    }

    private String mismatch(@Nullable Object value, String text) {
        if (value instanceof Boolean) {
            return verb == 't' ? padded("", text) : "%!" + verb + "(lua.LBool=" + padded("", text) + ")";
        } else if (!(value instanceof String)) {
            return "&{}";
        } else if (verb == 'd' || verb == 'i') {
            return Numbers.coerce(text) == null ? number(0) : padded("", cut(text));
        }
        return "%!" + verb + "(string=" + padded("", cut(text)) + ")";
    }

    private String number(double number) {
        return switch (verb) {
            case 'd', 'i' -> integer((long) number, 10, "");
            case 'x', 'X' -> integer((long) number, 16, "0x");
            case 'o' -> integer((long) number, 8, "0");
            case 'b' -> integer((long) number, 2, "0b");
            case 'c' -> padded("", Utf8.ofRune((int) number));
            case 'e', 'E', 'f', 'F', 'g', 'G' -> fraction(number);
            case 'v' -> Numbers.isWhole(number) ? integer((long) number, 10, "") : fraction(number);
            default -> "%!" + verb + (Numbers.isWhole(number) ? "(int64=" : "(float64=") + Numbers.text(number) + ")";
        };
    }

    private String integer(long number, int base, String prefix) {
        if (number == 0 && precision == 0) {
            return " ".repeat(width);
        }
        String digits = Strings.padStart(Long.toUnsignedString(Math.abs(number), base), precision, '0');
        // A precision says how many zeros to add, so the flag adds none.
        return padded(
                sign(number < 0) + (flags.contains("#") ? cased(prefix) : ""),
                cased(digits),
                flags.contains("0") && precision < 0);
    }

    private String fraction(double number) {
        return Double.isFinite(number)
                ? padded(sign(number < 0), cased(digits(Math.abs(number))))
                : padded("", Numbers.notFinite(number));
    }

    private String digits(double magnitude) {
        BigDecimal exact = new BigDecimal(magnitude);
        int decimals = precision < 0 ? 6 : precision;
        return switch (Ascii.toLowerCase(verb)) {
            case 'e' -> Numbers.scientific(exact, decimals);
            case 'f' -> exact.setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
            default -> {
                int significant = Math.max(1, decimals);
                yield Numbers.general(
                        precision < 0
                                ? Numbers.shortest(magnitude)
                                : exact.round(new MathContext(significant, RoundingMode.HALF_EVEN)),
                        significant);
            }
        };
    }

    private String sign(boolean negative) {
        if (negative) {
            return "-";
        } else if (flags.contains("+") && verb != 'v') {
            return "+";
        }
        return flags.contains(" ") ? " " : "";
    }

    private String cased(String digits) {
        return Ascii.isUpperCase(verb) ? Ascii.toUpperCase(digits) : digits;
    }

    /** Width and precision count characters, not bytes. */
    private String cut(String bytes) {
        if (precision < 0) {
            return bytes;
        }
        String text = Utf8.decode(bytes);
        int kept = Math.min(precision, text.codePointCount(0, text.length()));
        return Utf8.encode(text.substring(0, text.offsetByCodePoints(0, kept)));
    }

    private String padded(String sign, String bytes) {
        return padded(sign, bytes, flags.contains("0"));
    }

    private String padded(String sign, String bytes, boolean withZeros) {
        if (width == 0) {
            return sign + bytes;
        }
        int missing = (int) Math.max(
                0, width - sign.length() - Utf8.decode(bytes).codePoints().count());
        if (flags.contains("-")) {
            return sign + bytes + " ".repeat(missing);
        }
        return withZeros ? sign + "0".repeat(missing) + bytes : " ".repeat(missing) + sign + bytes;
    }

    private static String quoted(String bytes) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < bytes.length(); i++) {
            char c = bytes.charAt(i);
            int named = "\"\\\007\b\f\n\r\t\013".indexOf(c);
            if (named >= 0) {
                quoted.append('\\').append("\"\\abfnrtv".charAt(named));
            } else if (c < ' ' || c == 127) {
                HexFormat.of().toHexDigits(quoted.append("\\x"), (byte) c);
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
