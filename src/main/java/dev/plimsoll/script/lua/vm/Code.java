package dev.plimsoll.script.lua.vm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.ScriptException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.luaj.vm2.Lua;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Prototype;
import org.luaj.vm2.Upvaldesc;
import org.luaj.vm2.compiler.LuaC;

/** One function, compiled by LuaJ to Lua 5.2 instructions. Nothing changes it, so all calls share it. */
public final class Code {
    public static final String DEFAULT_CHUNK = "<string>";

    private static final int BYTES_PER_SOURCE_BYTE = 64;
    private static final Pattern SYNTAX_ERROR = Pattern.compile("(?s).*?:(\\d+): (.*)");
    /** LuaJ prints some tokens as a number and the character of that number. */
    private static final Pattern TOKEN_NUMBER = Pattern.compile("(?s)unexpected symbol (\\d+) \\((.)\\)");

    final String chunk;
    final int[] instructions;
    final int[] lines;
    final Object[] constants;
    final Code[] nested;
    final Upvaldesc[] upvalues;
    final int parameters;
    final int registers;
    final boolean variadic;
    /** The upvalue through which 5.2 reaches globals, or -1. Here each function has an environment, as in 5.1. */
    final int environmentUpvalue;
    /** Whether a call needs 5.1's implicit table {@code arg}, which stands in for an unused {@code ...}. */
    final boolean needsArg;

    private final boolean mentionsArg;

    private Code(Prototype function, String chunk) {
        this.chunk = chunk;
        instructions = function.code;
        lines = function.lineinfo;
        constants = Arrays.stream(function.k).map(Code::constant).toArray();
        nested = Arrays.stream(function.p).map(inner -> new Code(inner, chunk)).toArray(Code[]::new);
        upvalues = function.upvalues;
        parameters = function.numparams;
        registers = function.maxstacksize;
        variadic = function.is_vararg != 0;
        environmentUpvalue = Arrays.stream(upvalues)
                .map(upvalue -> upvalue.name.tojstring())
                .toList()
                .indexOf("_ENV");
        mentionsArg = Arrays.asList(constants).contains("arg")
                || Arrays.stream(nested).anyMatch(code -> code.mentionsArg);
        needsArg = variadic
                && mentionsArg
                && function.linedefined > 0
                && Arrays.stream(instructions).noneMatch(instruction -> Lua.GET_OPCODE(instruction) == Lua.OP_VARARG);
    }

    /** Compiles a Lua string within the budget: some shapes of source take LuaJ quadratic time. */
    public static Code compile(String written, String chunk, CallBudget budget) {
        budget.reserve((long) written.length() * BYTES_PER_SOURCE_BYTE);
        String source = SourceRewriter.forLuaJ(written, budget::step);
        ByteArrayInputStream unread = new ByteArrayInputStream(source.getBytes(ISO_8859_1));
        InputStream bytes = new ProxyInputStream(unread) {
            @Override
            protected void beforeRead(int count) {
                budget.step();
            }
        };
        try {
            return new Code(LuaC.instance.compile(bytes, "=script"), chunk);
        } catch (ScriptException e) {
            throw e;
        } catch (IOException | RuntimeException | StackOverflowError e) {
            Matcher located = SYNTAX_ERROR.matcher(String.valueOf(e.getMessage()));
            if (!located.matches()) {
                // A few faults escape LuaJ bare. It has then read one byte past them.
                String read = source.substring(0, Math.max(0, source.length() - unread.available() - 1));
                throw ScriptException.error(
                        CharMatcher.is('\n').countIn(read) + 1,
                        "syntax error: " + (e instanceof NumberFormatException ? "malformed number" : e.getMessage()));
            }
            String message = TOKEN_NUMBER
                    .matcher(located.group(2))
                    .replaceAll(token ->
                            Integer.parseInt(token.group(1)) < 127 ? "unexpected symbol '$2'" : "unexpected symbol");
            throw ScriptException.error(Integer.parseInt(located.group(1)), "syntax error: " + message);
        }
    }

    private static @Nullable Object constant(LuaValue value) {
        if (value instanceof LuaString text) {
            return new String(text.m_bytes, text.m_offset, text.m_length, ISO_8859_1);
        } else if (value.isnil()) {
            return null;
        }
        return value.isboolean() ? (Object) value.toboolean() : (Object) value.todouble();
    }
}
