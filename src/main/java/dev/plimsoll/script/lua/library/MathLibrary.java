package dev.plimsoll.script.lua.library;

import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.Numbers;
import dev.plimsoll.script.lua.vm.Values;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** {@code math}. */
final class MathLibrary {
    static final Library MEMBERS = new Library()
            .constant("pi", Math.PI)
            .constant("huge", Double.MAX_VALUE)
            .one("abs", unary(Math::abs))
            .one("acos", unary(Math::acos))
            .one("asin", unary(Math::asin))
            .one("atan", unary(Math::atan))
            .one("ceil", unary(Math::ceil))
            .one("cos", unary(Math::cos))
            .one("cosh", unary(Math::cosh))
            .one("deg", unary(x -> x * 180 / Math.PI))
            .one("exp", unary(Math::exp))
            .one("floor", unary(Math::floor))
            .one("log", unary(Math::log))
            .one("log10", unary(Math::log10))
            .one("rad", unary(x -> x * Math.PI / 180))
            .one("sin", unary(Math::sin))
            .one("sinh", unary(Math::sinh))
            .one("sqrt", unary(Math::sqrt))
            .one("tan", unary(Math::tan))
            .one("tanh", unary(Math::tanh))
            .one("atan2", a -> Math.atan2(a.number(1), a.number(2)))
            .one("fmod", a -> a.number(1) % a.number(2))
            .one("mod", a -> Numbers.modulo(a.number(1), a.number(2)))
            .one("pow", a -> Math.pow(a.number(1), a.number(2)))
            .one("ldexp", a -> Math.scalb(a.number(1), a.integer(2)))
            .one("max", a -> fold(a, (best, next) -> next > best ? next : best))
            .one("min", a -> fold(a, (best, next) -> next < best ? next : best))
            .many("modf", a -> {
                double whole = a.number(1) < 0 ? Math.ceil(a.number(1)) : Math.floor(a.number(1));
                return Values.of(whole, a.number(1) - whole);
            })
            .many("frexp", a -> {
                double x = a.number(1);
                int exponent = x == 0 || !Double.isFinite(x) ? 0 : Math.getExponent(x) + 1;
                return Values.of(Math.scalb(x, -exponent), (double) exponent);
            })
            .one("random", MathLibrary::random)
            .many("randomseed", a -> {
                a.machine.random = new SplittableRandom((long) a.number(1));
                return Values.NONE;
            });

    private MathLibrary() {}

    private static Library.Single unary(DoubleUnaryOperator function) {
        return a -> function.applyAsDouble(a.number(1));
    }

    private static double fold(Arguments a, DoubleBinaryOperator choice) {
        return IntStream.rangeClosed(2, a.count()).mapToDouble(a::number).reduce(a.number(1), choice);
    }

    private static double random(Arguments a) {
        if (a.machine.random == null) {
            a.machine.random = new SplittableRandom(System.nanoTime());
        }
        double fraction = a.machine.random.nextDouble();
        if (a.count() == 0) {
            return fraction;
        }
        double low = a.count() == 1 ? 1 : Math.floor(a.number(1));
        double high = Math.floor(a.number(Math.min(2, a.count())));
        if (low > high) {
            throw a.bad(a.count(), "interval is empty");
        }
        return low + Math.floor(fraction * (high - low + 1));
    }
}
