package cli

import (
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// valueSyntax says how the values of flags are read, by their kind. Only a number may start with a hyphen, unless
// it is joined to its flag by =, so a flag that lacks its value never takes the next flag for it.
func valueSyntax() []kong.Option {
	return []kong.Option{
		kong.KindMapper(reflect.Int, kong.MapperFunc(decodeCount)),
		kong.KindMapper(reflect.Int64, kong.MapperFunc(decodeCount)),
		kong.KindMapper(reflect.Uint64, kong.MapperFunc(decodeUnsigned)),
		kong.KindMapper(reflect.Float64, kong.MapperFunc(decodeReal)),
		kong.TypeMapper(reflect.TypeFor[inputPath](), pathDecoder("/dev/stdin")),
		kong.TypeMapper(reflect.TypeFor[outputPath](), pathDecoder("/dev/stdout")),
		kong.TypeMapper(reflect.TypeFor[plotPath](), pathDecoder("/dev/stdout")),
	}
}

// popNumber takes the text of a number, which may be negative.
func popNumber(ctx *kong.DecodeContext) (string, error) {
	token := ctx.Scan.Pop()
	if _, err := strconv.ParseFloat(token.String(), 64); err != nil && !token.IsValue() || token.IsEOL() {
		return "", errs.Input("the value is missing: give a number")
	}
	return token.String(), nil
}

// exactWhole reads a whole number in base ten, which may be written 1e6. It returns nil for any other text.
func exactWhole(text string) *big.Float {
	const bits = 128 // more than any value that is accepted
	value, _, err := big.ParseFloat(text, 10, bits, big.ToNearestEven)
	if err != nil || !value.IsInt() {
		return nil
	}
	return value
}

func decodeCount(ctx *kong.DecodeContext, target reflect.Value) error {
	text, err := popNumber(ctx)
	if err != nil {
		return err
	}
	most := min(int64(1)<<53, math.MaxInt64>>(64-target.Type().Bits())) // a count is exact as a float64 too
	if value := exactWhole(text); value != nil {
		if count, _ := value.Int64(); -most <= count && count <= most {
			target.SetInt(count)
			return nil
		}
	}
	return errs.Input("%.40q is not a whole number up to %d: write one such as 4000 or 1e6", text, most)
}

func decodeUnsigned(ctx *kong.DecodeContext, target reflect.Value) error {
	text, err := popNumber(ctx)
	if err != nil {
		return err
	}
	if value := exactWhole(text); value != nil {
		if unsigned, accuracy := value.Uint64(); accuracy == big.Exact {
			target.SetUint(unsigned)
			return nil
		}
	}
	return errs.Input("%.40q is not a whole number from 0 to 2⁶⁴−1: write one such as 7", text)
}

func decodeReal(ctx *kong.DecodeContext, target reflect.Value) error {
	text, err := popNumber(ctx)
	if err != nil {
		return err
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return errs.Input("%.40q is not a finite number: write one such as 0.25 or 1e-3", text)
	}
	target.SetFloat(value)
	return nil
}

// pathDecoder reads a path, in which a lone hyphen stands for the given stream.
func pathDecoder(stream string) kong.MapperFunc {
	return func(ctx *kong.DecodeContext, target reflect.Value) error {
		token, err := ctx.Scan.PopValue("path")
		switch path := token.String(); {
		case err != nil:
			return err
		case strings.TrimSpace(path) == "":
			return errs.Input("the name of the file is empty: give a path")
		case path == "-":
			target.SetString(stream)
		default:
			target.SetString(path)
		}
		return nil
	}
}
