# Spellings that DTSim's preprocessing replaces, as whole words in any letter case.
# A config adds to them, or overrides them, with `preprocess.extra_words`.
"%": percent
pct: percent
per cent: percent
"&": and
bn: billion
bln: billion
mln: million
km: kilometers
kms: kilometers
kg: kilograms
lbs: pounds
mph: miles per hour
hrs: hours
mins: minutes
yr: year
yrs: years
govt: government
gov't: government
dept: department
intl: international
approx: approximately
vs: versus
vs.: versus
w/o: without
can't: can not
cannot: can not
won't: will not
e-mail: email
u.s.: US
u.s.a.: US
u.k.: UK
u.n.: UN
e.u.: EU
