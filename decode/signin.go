package decode

func (d *Decoder) markSignIn(*Message) {}
