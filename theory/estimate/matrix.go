package estimate

import (
	"cmp"
	"context"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/model"
)

// FromMatrix estimates s from W = s sᵀ/√n + √Δ Z. It changes m while it works, and restores it.
// A learnt prior and the estimate are known only up to a common sign.
func FromMatrix(ctx context.Context, m *model.Symmetric, options Options) (*Result, error) {
	if err := cmp.Or(options.checkOneSided(), errs.AtLeast("the size of the matrix", m.Dim(), 2)); err != nil {
		return nil, err
	}
	j := newJob(observeMatrix(m), options)
	d := diagonal{m: m}
	defer d.restore()
	j.mend = d.mend
	r, err := j.run(ctx)
	if err == nil && d.original != nil {
		r.Notes = append(r.Notes, "the diagonal is not like the other entries, and was left out")
	}
	return r, err
}

// FromTable estimates u and v from W = u vᵀ/√n + √Δ Z, which has n rows. It changes m while it works, and restores it.
// Learnt priors and the estimates are known only up to a common sign.
func FromTable(ctx context.Context, m *model.Rectangular, options Options) (*Result, error) {
	rows, columns := m.Dims()
	if err := cmp.Or(options.check(), errs.AtLeast("the number of rows", rows, 2), errs.AtLeast("the number of columns", columns, 2)); err != nil {
		return nil, err
	}
	j := newJob(observeTable(m), options)
	j.Columns = &Factor{Prior: options.ColumnPrior}
	if err := j.nameModel(); err != nil {
		return nil, err
	}
	return j.run(ctx)
}
