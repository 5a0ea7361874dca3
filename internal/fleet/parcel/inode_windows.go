package parcel

import "errors"

func look(string) (entry, error) { return entry{}, errors.ErrUnsupported }
