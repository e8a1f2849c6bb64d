<?php
// What simulated people do on the site of rig.py: `php acts.php NAME`, with the arguments of
// act_NAME as a JSON object on standard input and the reply as JSON on standard output.
// Users, groups and courses are ids, and times are Unix times. Files map a name to its content,
// which is text or {"base64": ...}.

define('CLI_SCRIPT', true);
require(getenv('MOODLE_RIG_CHECKOUT') . '/config.php');
foreach ([
    'lib/testing/generator/lib.php', 'lib/csvlib.class.php', 'lib/gradelib.php',
    'webservice/lib.php', 'mod/assign/locallib.php',
    'mod/assign/feedback/file/importziplib.php', 'mod/assign/feedback/offline/importgradeslib.php',
] as $library) {
    require_once("$CFG->dirroot/$library");
}

const FUNCTIONS = [
    'core_webservice_get_site_info', 'core_course_get_course_module',
    'core_enrol_get_enrolled_users', 'mod_assign_get_assignments', 'mod_assign_list_participants',
    'mod_assign_get_participant', 'mod_assign_get_user_flags', 'mod_assign_get_submissions',
    'mod_assign_get_submission_status', 'mod_assign_get_grades', 'mod_assign_save_grade',
    'mod_assign_save_grades', 'gradereport_user_get_grade_items',
];

function generator(): testing_data_generator {
    static $generator = new testing_data_generator();
    return $generator;
}

function person(string $username, string $first, string $last, string $idnumber = ''): stdClass {
    return core_user::get_user_by_username($username) ?: generator()->create_user([
        'username' => $username, 'firstname' => $first, 'lastname' => $last,
        'email' => "$username@example.com", 'idnumber' => $idnumber,
        'firstnamephonetic' => '', 'lastnamephonetic' => '',
        'middlename' => '', 'alternatename' => '',
    ]);
}

/** Teacher 1 holds the token; teacher 2 works in the browser. */
function teacher(int $k): stdClass {
    return person("teacher$k", 'Simulated', "Teacher $k");
}

/** Open an assignment as a user, by default teacher 2. */
function visit(int $cmid, ?int $user = null): assign {
    global $PAGE;
    \core\session\manager::set_user($user ? core_user::get_user($user) : teacher(2));
    [$course, $cm] = get_course_and_cm_from_cmid($cmid, 'assign');
    $PAGE->set_cm($cm, $course);
    $PAGE->set_url('/mod/assign/view.php', ['id' => $cmid]);
    return new assign($cm->context, $cm, $course);
}

/** Put files in a new draft area of the current user. */
function draft(array $files): int {
    global $USER;
    $item = file_get_unused_draft_itemid();
    foreach ($files as $name => $content) {
        get_file_storage()->create_file_from_string([
            'contextid' => context_user::instance($USER->id)->id, 'component' => 'user',
            'filearea' => 'draft', 'itemid' => $item, 'filename' => basename($name),
            'filepath' => rtrim(dirname("/$name"), '/') . '/',
        ], is_array($content) ? base64_decode($content['base64']) : $content);
    }
    return $item;
}

function submission(assign $assign, int $user): stdClass {
    return $assign->get_instance()->teamsubmission
        ? $assign->get_group_submission($user, 0, true) : $assign->get_user_submission($user, true);
}

/** The lines with counts on an importer's last page. */
function summary(string $page): array {
    global $CFG;
    unset($CFG->closingtags);  // Moodle would print them at exit.
    preg_match_all('/^.*(Updated|updated|added).*$/m', html_to_text($page, 0, false), $lines);
    return ['summary' => array_map('trim', $lines[0])];
}

/**
 * Turn on REST with exactly these functions, and let teachers see these identity fields
 * ("email,idnumber,username"). Every start of the rig restores the defaults.
 */
function act_service(array $functions = FUNCTIONS, string $identity = 'email'): array {
    global $DB;
    set_config('showuseridentity', $identity);
    set_config('enablewebservices', 1);
    set_config('webserviceprotocols', 'rest');
    $system = context_system::instance();
    $user = teacher(1)->id;
    $manager = new webservice();
    $service = $DB->get_field('external_services', 'id', ['shortname' => 'loaderlab']);
    if (!$service) {
        $role = create_role('REST client', 'restclient', '');
        assign_capability('webservice/rest:use', CAP_ALLOW, $role, $system);
        role_assign($role, $user, $system);
        $service = $manager->add_external_service((object) [
            'name' => 'loaderlab', 'shortname' => 'loaderlab', 'enabled' => 1,
            'restrictedusers' => 1, 'downloadfiles' => 1, 'uploadfiles' => 1,
        ]);
        $manager->add_ws_authorised_user(
            (object) ['externalserviceid' => $service, 'userid' => $user]);
        \core_external\util::generate_token(EXTERNAL_TOKEN_PERMANENT,
            $manager->get_external_service_by_id($service), $user, $system);
    }
    $DB->delete_records('external_services_functions', ['externalserviceid' => $service]);
    foreach ($functions as $function) {
        $manager->add_external_function_to_service($function, $service);
    }
    $token = $DB->get_field('external_tokens', 'token', ['externalserviceid' => $service]);
    return ['token' => $token];
}

/** Student K is the same user in every course. Groups map a name to its members' Ks, from 1. */
function act_course(int $students = 3, array $groups = [], array $suspended = []): array {
    $name = 'simulated-' . bin2hex(random_bytes(4));
    $course = (int) generator()->create_course(
        ['fullname' => 'Simulated Course', 'shortname' => $name, 'numsections' => 1])->id;
    $reply = ['id' => $course, 'teachers' => [], 'students' => [], 'groups' => []];
    foreach ([teacher(1), teacher(2)] as $teacher) {
        generator()->enrol_user($teacher->id, $course, 'editingteacher');
        $reply['teachers'][] = (int) $teacher->id;
    }
    for ($k = 1; $k <= $students; $k++) {
        $user = person("student$k", 'Simulated', "Student $k", sprintf('S%04d', $k));
        $status = in_array($k, $suspended) ? ENROL_USER_SUSPENDED : ENROL_USER_ACTIVE;
        generator()->enrol_user($user->id, $course, 'student', 'manual', 0, 0, $status);
        $reply['students'][] = [
            'id' => (int) $user->id, 'fullname' => fullname($user), 'username' => $user->username,
            'email' => $user->email, 'idnumber' => $user->idnumber,
        ];
    }
    foreach ($groups as $name => $members) {
        $record = ['courseid' => $course, 'name' => $name, 'description' => ''];
        $group = (int) generator()->create_group($record)->id;
        $reply['groups'][$name] = $group;
        foreach ($members as $k) {
            groups_add_member($group, $reply['students'][$k - 1]['id']);
        }
    }
    $reply['groups'] = (object) $reply['groups'];
    return $reply;
}

/** Other settings go by the names of the assignment form's fields. A scale lists worst first. */
function act_assignment(
    int $course, array $scale = [], bool $comments = true, bool $feedback_files = true, ...$settings
): array {
    if ($scale) {
        $record = ['courseid' => $course, 'scale' => implode(',', $scale)];
        $settings['grade'] = -generator()->create_scale($record)->id;
    }
    $settings = array_map(fn($value) => is_bool($value) ? (int) $value : $value, $settings);
    $made = generator()->create_module('assign', $settings + [
        'course' => $course, 'name' => 'Simulated Assignment', 'submissiondrafts' => 0,
        'attemptreopenmethod' => 'manual', 'maxattempts' => ASSIGN_UNLIMITED_ATTEMPTS,
        'assignsubmission_file_enabled' => 1, 'assignsubmission_file_maxfiles' => 20,
        'assignsubmission_file_maxsizebytes' => 0, 'assignfeedback_offline_enabled' => 1,
        'assignfeedback_comments_enabled' => (int) $comments,
        'assignfeedback_file_enabled' => (int) $feedback_files,
    ]);
    return ['cmid' => (int) $made->cmid, 'id' => (int) $made->id];
}

/** Replace a student's files, dated back to `time`. A draft needs `submissiondrafts`. */
function act_submit(
    int $cmid, int $user, array $files, ?int $time = null, bool $draft = false
): array {
    global $DB;
    $assign = visit($cmid, $user);
    $assign->update_effective_access($user);
    $drafts = $assign->get_instance()->submissiondrafts;
    if ($draft && !$drafts) {
        throw new Exception('this assignment has no drafts');
    }
    if (!$assign->submissions_open($user)) {
        throw new Exception('this student cannot submit now');
    }
    $notices = [];
    $saved = $assign->save_submission((object) ['files_filemanager' => draft($files)], $notices);
    if (!$saved || ($drafts && !$draft && !$assign->submit_for_grading(new stdClass(), []))) {
        throw new Exception('not submitted: ' . implode('; ', $notices));
    }
    $row = submission($assign, $user);
    if ($time !== null) {
        $dates = ['timecreated' => min($time, $row->timecreated), 'timemodified' => $time];
        $DB->update_record('assign_submission', ['id' => $row->id] + $dates);
        $DB->set_field('files', 'timemodified', $time,
            ['component' => 'assignsubmission_file', 'itemid' => $row->id]);
    }
    return ['id' => (int) $row->id, 'status' => $row->status,
        'attempt' => (int) $row->attemptnumber];
}

function act_remove_submission(int $cmid, int $user): void {
    if (!visit($cmid, $user)->remove_submission($user)) {
        throw new Exception('Moodle refused the removal');
    }
}

function act_turn_on_feedback(int $cmid, string $type): void {
    visit($cmid)->get_feedback_plugin_by_type($type)->enable();
}

function act_extend(int $cmid, int $user, int $until): void {
    if (!visit($cmid)->save_user_extension($user, $until)) {
        throw new Exception('Moodle refused the extension');
    }
}

/** Give a user or a group its own due date. Of two group overrides, the earlier made wins. */
function act_override(int $cmid, int $duedate, ?int $user = null, ?int $group = null): void {
    global $DB;
    $assign = visit($cmid);
    $key = ['assignid' => $assign->get_instance()->id, 'userid' => $user, 'groupid' => $group];
    $DB->delete_records('assign_overrides', $key);
    $order = $group ? 1 + $DB->get_field_sql('SELECT MAX(id) FROM {assign_overrides}') : null;
    $DB->insert_record('assign_overrides', $key + ['duedate' => $duedate, 'sortorder' => $order]);
    cache::make('mod_assign', 'overrides')->purge();
    assign_update_events($assign);
}

/** "Allow another attempt" in the grading table. */
function act_reopen(int $cmid, int $user): array {
    $assign = visit($cmid);
    if (!(new ReflectionMethod($assign, 'add_attempt'))->invoke($assign, $user)) {
        throw new Exception('Moodle refused another attempt');
    }
    return ['attempt' => (int) submission($assign, $user)->attemptnumber];
}

/** Teacher 2 saves the grading form, which keeps whatever is not given here. */
function act_teacher_grades(
    int $cmid, int $user, ?float $grade = null, ?string $comment = null, ?array $files = null,
    ?string $workflowstate = null, bool $applytoall = false
): void {
    $assign = visit($cmid);
    $old = $assign->get_user_grade($user, true);
    $comment ??= $assign->get_feedback_plugin_by_type('comments')->text_for_gradebook($old);
    $form = compact('grade', 'workflowstate', 'applytoall') + [
        'attemptnumber' => -1,
        'assignfeedbackcomments_editor' => ['text' => $comment, 'format' => FORMAT_HTML],
    ];
    if ($files !== null) {
        $form["files_{$user}_filemanager"] = draft($files);
    }
    $assign->save_grade($user, (object) $form);
}

/** "Set marking workflow state" in the grading table, which saves no grade. */
function act_release(int $cmid, int $user): void {
    $assign = visit($cmid);
    $flags = $assign->get_user_flags($user, true);
    $flags->workflowstate = ASSIGN_MARKING_WORKFLOW_STATE_RELEASED;
    $assign->update_user_flags($flags);
}

function act_gradebook_override(int $cmid, int $user, float $grade): void {
    if (!visit($cmid)->get_grade_item()->update_final_grade($user, $grade, 'gradebook')) {
        throw new Exception('Moodle refused the grade');
    }
}

/** Lock one student's grade, or without a user the whole column. */
function act_gradebook_lock(int $cmid, ?int $user = null, bool $locked = true): void {
    $item = visit($cmid)->get_grade_item();
    grade_regrade_final_grades($item->courseid);
    $item = grade_item::fetch(['id' => $item->id]);
    if (!($user ? $item->get_grade($user) : $item)->set_locked($locked)) {
        throw new Exception('Moodle refused the lock');
    }
}

function act_reveal_identities(int $cmid): void {
    visit($cmid)->reveal_identities();
}

/** The student's gradebook entry, and the feedback on the assignment's page for this attempt. */
function act_seen(int $cmid, int $user): array {
    $assign = visit($cmid, $user);
    $course = $assign->get_course()->id;
    grade_regrade_final_grades($course);
    $item = grade_get_grades($course, 'mod', 'assign', $assign->get_instance()->id, $user)->items;
    $entry = $item[0]->grades[$user] ?? null;
    $shown = $entry && !$entry->hidden && !$item[0]->hidden;
    $reply = [
        'grade' => $shown && $entry->grade !== null ? (float) $entry->grade : null,
        'grade_text' => $shown ? $entry->str_grade : null,
        'gradebook_feedback' => $shown ? $entry->feedback : null,
        'comment' => null, 'comment_html' => null, 'files' => new stdClass(),
    ];
    $grade = $assign->get_assign_feedback_status_renderable(core_user::get_user($user))?->grade;
    if (!$grade) {
        return $reply;
    }
    $comments = $assign->get_feedback_plugin_by_type('comments');
    if ($comments->is_enabled()) {
        $reply['comment'] = $comments->text_for_gradebook($grade);
        $reply['comment_html'] = $comments->view($grade);
    }
    if ($assign->get_feedback_plugin_by_type('file')->is_enabled()) {
        $area = [$assign->get_context()->id, 'assignfeedback_file', 'feedback_files', $grade->id];
        foreach (get_file_storage()->get_area_files(...$area, includedirs: false) as $file) {
            $content = $file->get_content();
            $reply['files']->{ltrim($file->get_filepath(), '/') . $file->get_filename()} =
                mb_check_encoding($content) ? $content : ['base64' => base64_encode($content)];
        }
    }
    return $reply;
}

/** Print the "Download all submissions" zip. */
function act_download_all(int $cmid, bool $folders = true): never {
    $assign = visit($cmid);
    set_user_preference('assign_downloadasfolders', (int) $folders);
    $downloader = new \mod_assign\downloader($assign);
    if (!$downloader->load_filelist()) {
        throw new Exception('there is nothing to download');
    }
    $downloader->download_zip();
}

/** Print the offline grading worksheet. */
function act_worksheet(int $cmid): never {
    visit($cmid)->get_feedback_plugin_by_type('offline')->download_grades();
    exit;
}

function act_upload_worksheet(int $cmid, string $path, bool $ignoremodified = false): array {
    $plugin = visit($cmid)->get_feedback_plugin_by_type('offline');
    $_POST['sesskey'] = sesskey();
    $item = draft(['grades.csv' => file_get_contents($path)]);
    $import = csv_import_reader::get_new_iid('assignfeedback_offline');
    $page = $plugin->process_import_grades($item, $import, $ignoremodified);
    return summary($page);
}

function act_upload_feedback_zip(int $cmid, string $path): array {
    $assign = visit($cmid);
    $importer = new assignfeedback_file_zip_importer();
    $importer->delete_import_files($assign->get_context()->id);
    if (!$importer->extract_files_from_zip($path, $assign->get_context()->id)) {
        throw new Exception('Moodle could not read the zip');
    }
    $page = $importer->import_zip_files($assign, $assign->get_feedback_plugin_by_type('file'));
    return summary($page);
}

try {
    \core\session\manager::set_user(get_admin());
    $arguments = json_decode(stream_get_contents(STDIN), true, flags: JSON_THROW_ON_ERROR);
    echo json_encode("act_$argv[1]"(...$arguments), JSON_THROW_ON_ERROR);
} catch (Throwable $error) {
    fwrite(STDERR, "$argv[1]: $error\n" . ($error->debuginfo ?? ''));
    exit(1);
}
