//go:build !amd64 || purego

package kernel

var panelForms = []panelKernels{panelsInGo}
