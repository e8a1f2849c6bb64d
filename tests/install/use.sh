# Uses each part of the loaderlab that is installed in ./venv. installs.sh runs this.
[ "$(cat venv/lib/*/site-packages/loaderlab-*/top_level.txt)" = loaderlab ]
loaderlab grade 2> usage.txt || [ $? = 2 ]
grep -q 'Missing argument' usage.txt
loaderlab demo
loaderlab init course
cd course
loaderlab verify ex3
loaderlab release handout.zip --notebooks
pytest --quiet graders/ex3 graders/ex4 graders/ex9

mkdir -p class/honest class/prying nbgrader
cp reference/ex3/window_dataset.py class/honest
sample=$(realpath ../venv/lib/*/site-packages/loaderlab/sample/reference/ex3/window_dataset.py)
echo "exec(open('$sample').read())" > class/prying/window_dataset.py
loaderlab grade class -e ex3
grep -q '^honest,,29,' grades/grades.csv
grep -q PermissionError grades/results/prying.json
loaderlab export nbgrader grades nbgrader
python -c 'import loaderlab.lms.canvas.connection, loaderlab.lms.canvas.push'

# The first student of the simulated class hands in a right answer to every exercise.
# Only the 10 points of the unmarked rubric are lacking.
awk -F, '$1 == "sim01" && $16 == $17 - 10 && $16 > 0 { found = 1 } END { exit !found }' ../demo-grades/grades.csv
