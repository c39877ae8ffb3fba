package dev.plimsoll.script.lua.vm;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.Sizes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.luaj.vm2.Lua;
import org.luaj.vm2.Upvaldesc;

/**
 * Carries out instructions. LuaJ's own runtime is not used: it keeps the metatable of strings in a static field, gives
 * each coroutine a thread, cannot say what memory a script holds, and orders tables and prints numbers unlike
 * gopher-lua.
 */
final class Interpreter {
    private static final int CLOSURE_BYTES = 2 * Sizes.OBJECT_BYTES;

    private final Machine machine;
    private final Operators operators;
    private final CallBudget budget;
    /** The coroutine whose body this runs directly, and which may therefore yield. */
    private final @Nullable Coroutine coroutine;

    Interpreter(Machine machine, @Nullable Coroutine coroutine) {
        this.machine = machine;
        this.operators = machine.operators;
        this.budget = machine.budget;
        this.coroutine = coroutine;
    }

    /** Runs until the entry frame returns or the coroutine yields. */
    Object[] run(Frame start) {
        machine.frame = start;
        while (true) {
            budget.step();
            Frame frame = requireNonNull(machine.frame);
            int instruction = frame.closure.code.instructions[frame.pc++];
            int a = Lua.GETARG_A(instruction);
            int b = Lua.GETARG_B(instruction);
            int c = Lua.GETARG_C(instruction);
            int opcode = Lua.GET_OPCODE(instruction);
            Object[] passed = null;
            switch (opcode) {
                case Lua.OP_CALL, Lua.OP_TAILCALL -> {
                    Object[] arguments = frame.take(a + 1, b - 1);
                    frame.expect(a, c - 1);
                    passed = call(frame, a, arguments, opcode == Lua.OP_TAILCALL);
                }
                case Lua.OP_TFORCALL -> {
                    frame.expect(a + 3, c);
                    passed = call(frame, a, frame.take(a + 1, 2), false);
                }
                case Lua.OP_RETURN -> passed = leave(frame, frame.take(a, b - 1));
                default -> execute(frame, instruction, a, b, c);
            }
            if (passed != null) {
                return passed;
            }
        }
    }

    /** Starts a call, and returns what it yields if it is a yield. */
    private Object @Nullable [] call(Frame frame, int register, Object[] given, boolean tail) {
        Object function = frame.registers[register];
        Object[] arguments = given;
        if (!Values.isFunction(function)) {
            if (operators.metamethod(function, "__call") == null) {
                throw new LuaError(Operators.NOT_CALLABLE).explained(Operators.NOT_CALLABLE + origin(frame, register));
            }
            arguments = Values.prepend(function, given);
            function = operators.callHandler(function);
        }
        if (function instanceof Closure closure) {
            if (tail) {
                frame.closeFrom(0);
            }
            machine.frame = new Frame(closure, arguments, tail ? frame.caller : frame, tail && frame.entry, budget);
        } else if (coroutine != null && Machine.YIELD.equals(function)) {
            coroutine.frame = frame;
            return arguments;
        } else {
            frame.receive(machine.callBuiltin((Builtin) function, arguments));
        }
        return null;
    }

    private Object @Nullable [] leave(Frame frame, Object[] results) {
        frame.closeFrom(0);
        if (frame.entry) {
            return results;
        }
        requireNonNull(frame.caller).receive(results);
        machine.frame = frame.caller;
        return null;
    }

    private void execute(Frame frame, int instruction, int a, int b, int c) {
        Object[] r = frame.registers;
        Closure closure = frame.closure;
        Code code = closure.code;
        int opcode = Lua.GET_OPCODE(instruction);
        switch (opcode) {
            case Lua.OP_MOVE -> r[a] = r[b];
            case Lua.OP_LOADK -> r[a] = code.constants[Lua.GETARG_Bx(instruction)];
            case Lua.OP_LOADKX -> r[a] = code.constants[Lua.GETARG_Ax(code.instructions[frame.pc++])];
            case Lua.OP_LOADBOOL -> {
                r[a] = b != 0;
                skipIf(frame, c != 0);
            }
            case Lua.OP_LOADNIL -> Arrays.fill(r, a, a + b + 1, null);
            case Lua.OP_GETUPVAL -> r[a] = upvalue(closure, b);
            case Lua.OP_SETUPVAL -> setUpvalue(closure, b, r[a]);
            case Lua.OP_GETTABUP -> {
                Object key = operand(frame, c);
                r[a] = operators.index(scope(frame, b, key), key);
            }
            case Lua.OP_GETTABLE -> r[a] = operators.index(r[b], operand(frame, c));
            case Lua.OP_SETTABUP ->
                operators.assign(scope(frame, a, operand(frame, b)), operand(frame, b), operand(frame, c));
            case Lua.OP_SETTABLE -> operators.assign(r[a], operand(frame, b), operand(frame, c));
            case Lua.OP_NEWTABLE -> r[a] = new Table(budget);
            case Lua.OP_SELF -> {
                Object receiver = r[b];
                r[a] = operators.index(receiver, operand(frame, c));
                r[a + 1] = receiver;
            }
            case Lua.OP_ADD, Lua.OP_SUB, Lua.OP_MUL, Lua.OP_DIV, Lua.OP_MOD, Lua.OP_POW ->
                r[a] = operators.arithmetic(opcode, operand(frame, b), operand(frame, c));
            case Lua.OP_UNM -> r[a] = operators.negate(r[b]);
            case Lua.OP_NOT -> r[a] = !Values.truthy(r[b]);
            case Lua.OP_LEN -> r[a] = operators.length(r[b]);
            case Lua.OP_CONCAT -> r[a] = operators.concatenate(r, b, c);
            case Lua.OP_JMP -> {
                frame.pc += Lua.GETARG_sBx(instruction);
                if (a > 0) {
                    frame.closeFrom(a - 1);
                }
            }
            case Lua.OP_EQ -> skipIf(frame, operators.equal(operand(frame, b), operand(frame, c)) == (a == 0));
            case Lua.OP_LT -> skipIf(frame, operators.less(operand(frame, b), operand(frame, c)) == (a == 0));
            case Lua.OP_LE -> skipIf(frame, operators.lessOrEqual(operand(frame, b), operand(frame, c)) == (a == 0));
            case Lua.OP_TEST -> skipIf(frame, Values.truthy(r[a]) == (c == 0));
            case Lua.OP_TESTSET -> {
                if (Values.truthy(r[b]) == (c == 0)) {
                    frame.pc++;
                } else {
                    r[a] = r[b];
                }
            }
            case Lua.OP_FORPREP -> {
                r[a + 1] = loopNumber(r[a + 1], "limit");
                r[a + 2] = loopNumber(r[a + 2], "step");
                r[a] = loopNumber(r[a], "init") - (Double) r[a + 2];
                frame.pc += Lua.GETARG_sBx(instruction);
            }
            case Lua.OP_FORLOOP -> {
                double step = (Double) r[a + 2];
                double next = (Double) r[a] + step;
                if (step > 0 ? next <= (Double) r[a + 1] : next >= (Double) r[a + 1]) {
                    r[a] = next;
                    r[a + 3] = r[a];
                    frame.pc += Lua.GETARG_sBx(instruction);
                }
            }
            case Lua.OP_TFORLOOP -> {
                if (r[a + 1] != null) {
                    r[a] = r[a + 1];
                    frame.pc += Lua.GETARG_sBx(instruction);
                }
            }
            case Lua.OP_SETLIST -> {
                // LuaJ writes a batch number that is too large for the instruction as the next word, bare.
                int batch = c == 0 ? code.instructions[frame.pc++] : c;
                Object[] items = frame.take(a + 1, b == 0 ? Frame.ALL : b);
                for (int i = 0; i < items.length; i++) {
                    operators.store((Table) r[a], (batch - 1.0) * Lua.LFIELDS_PER_FLUSH + i + 1, items[i]);
                }
            }
            case Lua.OP_CLOSURE -> r[a] = close(frame, code.nested[Lua.GETARG_Bx(instruction)]);
            case Lua.OP_VARARG -> {
                frame.expect(a, b - 1);
                frame.receive(frame.varargs);
            }
            default -> throw new IllegalStateException("LuaJ gave the unknown opcode " + opcode);
        }
    }

    private Closure close(Frame frame, Code code) {
        budget.allocate(CLOSURE_BYTES * (1L + code.upvalues.length));
        Closure closure = new Closure(code, frame.closure.environment, frame.argScope);
        for (int i = 0; i < code.upvalues.length; i++) {
            Upvaldesc source = code.upvalues[i];
            closure.upvalues[i] = source.instack ? frame.capture(source.idx) : frame.closure.upvalues[source.idx];
        }
        return closure;
    }

    /** The table in which to find a name that the compiler took for a global, as it does the implicit {@code arg}. */
    private static @Nullable Object scope(Frame frame, int upvalue, @Nullable Object name) {
        return frame.argScope != null && upvalue == frame.closure.code.environmentUpvalue && "arg".equals(name)
                ? frame.argScope
                : upvalue(frame.closure, upvalue);
    }

    private static @Nullable Object upvalue(Closure closure, int index) {
        if (index == closure.code.environmentUpvalue) {
            return closure.environment;
        }
        Closure.Cell cell = closure.upvalues[index];
        return cell.holder[cell.index];
    }

    private static void setUpvalue(Closure closure, int index, @Nullable Object value) {
        if (index == closure.code.environmentUpvalue) {
            throw new LuaError("_ENV can not be assigned; use setfenv");
        }
        Closure.Cell cell = closure.upvalues[index];
        cell.holder[cell.index] = value;
    }

    private static @Nullable Object operand(Frame frame, int field) {
        return Lua.ISK(field) ? frame.closure.code.constants[Lua.INDEXK(field)] : frame.registers[field];
    }

    private static void skipIf(Frame frame, boolean condition) {
        frame.pc += condition ? 1 : 0;
    }

    private static double loopNumber(@Nullable Object value, String part) {
        Double number = Values.number(value);
        if (number == null) {
            throw new LuaError("for statement " + part + " must be a number");
        }
        return number;
    }

    /** The name by which the register was last loaded, for a message. */
    private static String origin(Frame frame, int register) {
        for (int pc = frame.pc - 2; pc >= 0; pc--) {
            int instruction = frame.closure.code.instructions[pc];
            int opcode = Lua.GET_OPCODE(instruction);
            if (Lua.GETARG_A(instruction) == register && Lua.testAMode(opcode)) {
                boolean lookup = opcode == Lua.OP_GETTABUP || opcode == Lua.OP_GETTABLE || opcode == Lua.OP_SELF;
                int key = Lua.GETARG_C(instruction);
                return lookup && Lua.ISK(key) ? " '" + Values.text(operand(frame, key)) + "'" : "";
            }
        }
        return "";
    }
}
